#include "simulation/replay/impairments.h"

#include <algorithm>

namespace driftless {

BadNetwork::BadNetwork(const Impairments& impairments)
    : impairments_(impairments), random_(impairments.seed, simulation::Stream::kSuit) {}

std::vector<BadNetwork::Delivery> BadNetwork::Carry(Duration time, std::string datagram) {
  constexpr std::size_t kMostHeld = 16;
  // All three are always drawn, so that one option does not change what another does.
  const bool is_lost = random_.Chance(impairments_.loss);
  const bool is_overtaken = random_.Chance(impairments_.reorder);
  const Duration delay = FromSeconds(random_.Uniform(0, impairments_.jitter_s));
  if (is_lost) {
    ++lost_;
    return {};
  }
  latest_ = std::max(latest_, time + delay);
  if (is_overtaken && held_.size() < kMostHeld) {
    held_.push_back(std::move(datagram));
    return {};
  }
  held_.insert(held_.begin(), std::move(datagram));
  return Drain();
}

std::vector<BadNetwork::Delivery> BadNetwork::Drain() {
  std::vector<Delivery> deliveries;
  deliveries.reserve(held_.size());
  for (std::string& datagram : held_) deliveries.push_back({latest_, std::move(datagram)});
  held_.clear();
  return deliveries;
}

}  // namespace driftless
