#pragma once

#include <chrono>

namespace driftless {

using Duration = std::chrono::nanoseconds;

// Zero is the first frame that a player shows.
struct VideoClock {};
using VideoTime = std::chrono::time_point<VideoClock, Duration>;

// Zero is a recording's first frame.
struct SuitClock {};
using SuitTime = std::chrono::time_point<SuitClock, Duration>;

// The clock that never steps. V4L2 drivers stamp frames with it too.
using ServerClock = std::chrono::steady_clock;
using ServerTime = ServerClock::time_point;

constexpr double ToSeconds(Duration duration) { return std::chrono::duration<double>(duration).count(); }

constexpr Duration FromSeconds(double seconds) {
  return std::chrono::round<Duration>(std::chrono::duration<double>(seconds));
}

// Ties the two clocks together.
struct TimeOffset {
  VideoTime suit_start;  // When the suit's first frame happened.
  double drift = 0;      // The share by which the suit's clock runs faster.

  constexpr VideoTime ToVideo(SuitTime time) const {
    return suit_start + time.time_since_epoch() - FromSeconds(ToSeconds(time.time_since_epoch()) * drift / (1 + drift));
  }
  constexpr SuitTime ToSuit(VideoTime time) const {
    return SuitTime(time - suit_start + FromSeconds(drift * ToSeconds(time - suit_start)));
  }
};

}  // namespace driftless
