#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "base/time.h"
#include "simulation/random.h"

namespace driftless {

struct Impairments {
  double loss = 0;      // The share of datagrams that vanish.
  double jitter_s = 0;  // Each is delayed by up to this. None overtakes for that, so they come in bursts.
  double reorder = 0;   // The share that come after the next one that is not reordered.
  std::uint32_t seed = 1;

  bool IsNone() const { return loss == 0 && jitter_s == 0 && reorder == 0; }
};

// A bad network, with no clock or socket. The same seed and datagrams give the same deliveries.
class BadNetwork {
 public:
  struct Delivery {
    Duration time;  // Never before that of the one before.
    std::string datagram;
  };

  explicit BadNetwork(const Impairments& impairments);

  std::vector<Delivery> Carry(Duration time, std::string datagram);
  // Those that wait to be overtaken, for the end.
  std::vector<Delivery> Drain();
  long lost() const { return lost_; }

 private:
  Impairments impairments_;
  simulation::Random random_;
  std::vector<std::string> held_;
  Duration latest_{};
  long lost_ = 0;
};

}  // namespace driftless
