#pragma once

#include <optional>

#include "motion/time.h"

namespace driftless {

// Turns a container's timestamps into times that start at zero and strictly increase.
class FrameClock {
 public:
  explicit FrameClock(Duration nominal_interval) : nominal_interval_(nominal_interval) {}

  // A frame without a timestamp, or the first after the container's clock has jumped, follows one nominal interval on.
  VideoTime Stamp(std::optional<Duration> timestamp);

 private:
  Duration nominal_interval_;
  std::optional<Duration> origin_;  // The timestamp of time zero.
  std::optional<VideoTime> previous_;
};

}  // namespace driftless
