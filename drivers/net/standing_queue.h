#pragma once

#include <optional>

#include "base/time.h"

namespace driftless {

// Tells a queue that stays from a burst that drains by itself, by how long its items have waited, as CoDel does.
class StandingQueue {
 public:
  // It stands once every item has waited longer than `target` for the time of `patience`.
  StandingQueue(Duration target, Duration patience) : target_(target), patience_(patience) {}

  // Whether the item that is taken `now` should be shed. The shedding goes on until the wait is half the target, and
  // for a second after that it begins again without patience.
  bool ShouldShed(ServerTime arrival, ServerTime now);

 private:
  Duration target_, patience_;
  std::optional<ServerTime> late_since_;
  ServerTime wary_until_;
  bool is_shedding_ = false;
};

}  // namespace driftless
