#pragma once

#include <atomic>
#include <condition_variable>
#include <mutex>

#include "calibration/camera.h"
#include "motion/rig/actor_pose.h"
#include "server/config/config.h"
#include "tracking/segmentation/mask.h"

namespace driftless {

struct ShownPose {
  ActorPose actor;  // As it went out.
  Rigid3d suit_from_hips;
  ServerTime shown;
};

// One frame of the camera, and what tracking made of it.
struct Picture {
  struct Sight {
    int id = 0;
    Mask mask;
    std::vector<std::array<Eigen::Vector2d, 2>> outline;
  };

  Frame frame;  // Flipped, if the calibration says that the camera mirrors.
  bool is_flipped = false;
  std::optional<Frame> steadied;  // Turned back after a knock. Then the sights belong to this one.
  std::vector<Sight> sights;

  Frame AsFilmed() const;
};

// A window on the live server for other threads. It costs the server nothing while nobody looks, and never makes the
// pose thread wait.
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
  bool wants_picture() const { return picture_waiters_ > 0; }
  void Show(Picture picture);

 private:
  std::atomic<ServerTime> watched_until_{};
  std::array<ServerTime, kMostLiveActors> next_pose_{};  // The pose thread's own.
  std::mutex poses_mutex_;
  Poses poses_;

  std::atomic<int> picture_waiters_ = 0;
  std::mutex picture_mutex_;
  std::condition_variable picture_came_;
  std::shared_ptr<const Picture> picture_;
  long picture_count_ = 0;
};

}  // namespace driftless
