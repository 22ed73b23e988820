#include "drivers/net/standing_queue.h"

namespace driftless {

bool StandingQueue::ShouldShed(ServerTime arrival, ServerTime now) {
  constexpr Duration kWariness = std::chrono::seconds(1);
  if (now - arrival <= (is_shedding_ ? target_ / 2 : target_)) {
    late_since_.reset();
    is_shedding_ = false;
    return false;
  }
  if (!late_since_) late_since_ = now;
  is_shedding_ = now < wary_until_ || now - *late_since_ >= patience_;
  if (is_shedding_) wary_until_ = now + kWariness;
  return is_shedding_;
}

}  // namespace driftless
