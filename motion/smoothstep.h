#pragma once

#include <algorithm>

namespace driftless {

// From 0 at `from` to 1 at `to`, with no slope at either, and constant beyond them.
inline double Smoothstep(double from, double to, double value) {
  const double share = std::clamp((value - from) / (to - from), 0.0, 1.0);
  return share * share * (3 - 2 * share);
}

}  // namespace driftless
