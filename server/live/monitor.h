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
  std::map<int, Sight> sights;  // By the actor's id.

  Frame AsFilmed() const;
};

// A window on the live server for other threads. It costs the server nothing while nobody looks, and never makes its
// threads wait.
class Monitor {
 public:
  using Poses = std::array<std::shared_ptr<const ShownPose>, kMostLiveActors>;  // By id.

  Monitor();

  // For those who look. Each actor's newest pose, or null. Poses are kept only for a second after this was called.
  Poses NewestPoses();
  // The next that a camera gives, or null if none comes in time.
  std::shared_ptr<const Picture> NextPicture(int camera, Duration timeout);

  // Where a camera whose source is a browser gets its pictures, over all restarts of the server.
  const std::shared_ptr<PushedVideo>& pushed_video(int camera) const { return pushed_videos_[camera]; }

  // For the pose thread.
  void Show(const ActorPose& actor, const Rigid3d& suit_from_hips);
  // For the tracking thread.
  bool wants_picture(int camera) const { return is_picture_wanted_[camera]; }
  void Show(int camera, Picture picture);

 private:
  std::atomic<ServerTime> watched_until_{};
  std::array<ServerTime, kMostLiveActors> next_pose_{};  // The pose thread's own.
  std::mutex poses_mutex_;
  Poses poses_;

  std::array<std::atomic<bool>, kMostCameras> is_picture_wanted_{};
  std::mutex picture_mutex_;
  std::condition_variable picture_came_;
  std::array<std::shared_ptr<const Picture>, kMostCameras> pictures_;

  std::array<std::shared_ptr<PushedVideo>, kMostCameras> pushed_videos_;
};

}  // namespace driftless
