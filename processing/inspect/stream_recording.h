#pragma once

#include <deque>

#include "motion/rig/actor_pose.h"

namespace driftless {

// One actor's poses, a frame for each.
class StreamRecording {
 public:
  // Frames times joints: 46 minutes of 60 joints at 60 Hz, in about 1 GB.
  static constexpr std::size_t kMostJointPoses = 10'000'000;

  // Where the recording has to end before this pose, gives a clause that says why, and takes no more.
  std::optional<std::string> Add(const ActorPose& actor, ServerTime arrival);
  // After at least one pose. Its frame time is the mean step of the sender's clock, or else of the arrivals.
  Clip ToClip() const;

 private:
  SharedRig rig_;
  std::deque<Pose> poses_;
  bool has_ended_ = false;
  double last_time_s_ = 0;
  double stepped_s_ = 0;
  long steps_ = 0;
};

}  // namespace driftless
