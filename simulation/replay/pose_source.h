#pragma once

#include <optional>

#include "base/time.h"
#include "motion/rig/actor_pose.h"

namespace driftless {

struct TimedPose {
  Duration time;  // When it is due, from the start.
  ActorPose actor;
};

// Poses in the order of their times. It has no clock.
class PoseSource {
 public:
  virtual ~PoseSource() = default;

  // Nothing after the last.
  virtual std::optional<TimedPose> Next() = 0;
};

}  // namespace driftless
