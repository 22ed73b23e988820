#pragma once

#include <optional>

#include "base/time.h"

namespace driftless {

// Turns a container's timestamps into times that start at zero and strictly increase.
class FrameClock {
 public:
  static constexpr Duration kLongestPause = std::chrono::hours(1);  // A longer step is a jump.
  // Wall-clock timestamps fit, and differences cannot overflow.
  static constexpr Duration kLargestTimestamp = Duration::max() / 3;

  explicit FrameClock(Duration nominal_interval) : nominal_interval_(nominal_interval) {}

  // A frame without a timestamp, or the first after the container's clock has jumped, follows one nominal interval on.
  VideoTime Stamp(std::optional<Duration> timestamp);
  // The next frame has this timestamp, and those that were left out ran steadily. There must be an origin.
  void SkipTo(Duration timestamp);

  std::optional<Duration> origin() const { return origin_; }

 private:
  Duration nominal_interval_;
  std::optional<Duration> origin_;  // The timestamp of time zero.
  std::optional<VideoTime> previous_;
};

}  // namespace driftless
