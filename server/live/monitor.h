#pragma once

#include <atomic>
#include <condition_variable>
#include <map>
#include <mutex>

#include "motion/rig/actor_pose.h"
#include "server/config/config.h"
#include "tracking/chamfer/outline_fitter.h"

namespace driftless {

struct ShownPose {
  ActorPose actor;  // As it went to the outputs, before any retargeting.
  Rigid3d suit_from_hips;
  ServerTime shown;
};

// One frame of the camera, and what tracking made of it.
struct Picture {
  Frame frame;  // Flipped, if the calibration says that the camera mirrors.
  bool is_flipped = false;
  std::optional<Frame> steadied;  // Turned back after a knock. Then the sights belong to this one.
  std::map<int, Sight> sights;    // By the actor's id.

  Frame AsFilmed() const;
};

// A window on the live server for other threads. It costs the server nothing while nobody looks, and never makes its
// threads wait.
class Monitor {
 public:
  using Poses = std::array<std::shared_ptr<const ShownPose>, kMostLiveActors>;  // By id.

  // For those who look. Each actor's newest pose, or null. Poses are kept only for a second after this was called.
  Poses NewestPoses();
  // The next that the camera gives, or null if none comes in time.
  std::shared_ptr<const Picture> NextPicture(Duration timeout);

  // For the pose thread.
  void Show(const ActorPose& actor, const Rigid3d& suit_from_hips);
  // For the tracking thread.
  bool wants_picture() const { return is_picture_wanted_; }
  void Show(Picture picture);

 private:
  std::atomic<ServerTime> watched_until_{};
  std::array<ServerTime, kMostLiveActors> next_pose_{};  // The pose thread's own.
  std::mutex poses_mutex_;
  Poses poses_;

  std::atomic<bool> is_picture_wanted_ = false;
  std::mutex picture_mutex_;
  std::condition_variable picture_came_;
  std::shared_ptr<const Picture> picture_;
  long picture_count_ = 0;
};

}  // namespace driftless
