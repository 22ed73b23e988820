#include "drivers/cameras/stream_clock.h"

#include <algorithm>

namespace driftless {
namespace {

constexpr int kDriftDivisor = 4000;  // Follows a camera whose clock is slow by up to 250 parts in a million.
constexpr Duration kLongestStreamStep = std::chrono::minutes(1);
constexpr Duration kLongestReordering = std::chrono::seconds(1);  // A B-frame comes after a later one.
// A stall ends in a burst that catches up. Frames that stay this late for this long show that the clocks have parted.
constexpr Duration kLateFrame = std::chrono::milliseconds(100);
constexpr Duration kLongestLateness = std::chrono::seconds(2);

}  // namespace

ServerTime StreamClock::Stamp(ServerTime arrival, std::optional<Duration> timestamp) {
  ServerTime time = arrival;
  if (timestamp && previous_timestamp_) {
    // In floating point, as the timestamps may be anything.
    const double step_s = ToSeconds(*timestamp) - ToSeconds(*previous_timestamp_);
    if (step_s != 0 && step_s > -ToSeconds(kLongestReordering) && step_s < ToSeconds(kLongestStreamStep)) {
      time = std::min(arrival, previous_time_ + FromSeconds(step_s + step_s / kDriftDivisor));
    }
  }
  if (late_since_ && arrival - *late_since_ > kLongestLateness) time = arrival;
  late_since_ = arrival - time > kLateFrame ? std::optional(late_since_.value_or(arrival)) : std::nullopt;
  previous_timestamp_ = timestamp;
  previous_time_ = time;
  return time;
}

}  // namespace driftless
