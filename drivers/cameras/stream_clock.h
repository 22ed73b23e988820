#pragma once

#include <optional>

#include "base/time.h"

namespace driftless {

// Puts a live stream's timestamps on the server's clock. The network can only delay a frame, so the quickest arrivals
// tie the two clocks together, and the other frames keep their distance from those.
class StreamClock {
 public:
  // Never after `arrival`, and just that for a frame without a timestamp or after a jump of the stream's clock.
  ServerTime Stamp(ServerTime arrival, std::optional<Duration> timestamp);

 private:
  std::optional<Duration> previous_timestamp_;
  ServerTime previous_time_;
  std::optional<ServerTime> late_since_;
};

}  // namespace driftless
