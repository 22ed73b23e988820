#pragma once

#include <algorithm>
#include <array>
#include <optional>

#include "base/time.h"

namespace driftless {

// A histogram of the time from the kernel's getting a pose to having sent it.
struct LatencyCounts {
  static constexpr std::array kBoundsMs = {0.02, 0.03, 0.05, 0.07, 0.1,  0.15, 0.2,  0.3, 0.5, 0.7, 1.0, 2.0,
                                           5.0,  10.,  20.0, 50.,  100., 200., 500., 1e3, 2e3, 5e3, 1e4};

  std::array<long, kBoundsMs.size() + 1> counts{};  // Up to each bound, from the one before. The last has no bound.
  Duration sum{}, worst{};

  void Add(Duration latency);
  // Of those that were added after `earlier`, or nullopt if there are none.
  std::optional<double> QuantileMs(double share, const LatencyCounts& earlier) const;
};

}  // namespace driftless
