#include "drivers/cameras/frame_clock.h"

#include <algorithm>

namespace driftless {
namespace {

constexpr Duration kLeastStep = std::chrono::microseconds(100);

}  // namespace

void FrameClock::SkipTo(Duration timestamp) { previous_ = VideoTime(timestamp - *origin_) - kLeastStep; }

VideoTime FrameClock::Stamp(std::optional<Duration> timestamp) {
  VideoTime time = previous_ ? *previous_ + nominal_interval_ : VideoTime();
  if (timestamp && *timestamp < kLargestTimestamp && *timestamp > -kLargestTimestamp) {
    const VideoTime claimed(*timestamp - origin_.value_or(*timestamp));
    if (origin_ && claimed >= *previous_ - 2 * nominal_interval_ && claimed <= *previous_ + kLongestPause) {
      time = std::max(claimed, *previous_ + kLeastStep);  // A repeated timestamp must not delay the frames after it.
    } else {
      origin_ = *timestamp - time.time_since_epoch();
    }
  }
  previous_ = time;
  return time;
}

}  // namespace driftless
