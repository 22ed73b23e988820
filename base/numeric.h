#pragma once

#include <algorithm>
#include <vector>

namespace driftless {

// Of at least one value. Of an even count, the upper of the middle two.
template <typename Value>
Value Median(std::vector<Value> values) {
  std::ranges::nth_element(values, values.begin() + values.size() / 2);
  return values[values.size() / 2];
}

// From 0 at `from` to 1 at `to`, with no slope at either, and constant beyond them.
inline double Smoothstep(double from, double to, double value) {
  const double share = std::clamp((value - from) / (to - from), 0.0, 1.0);
  return share * share * (3 - 2 * share);
}

}  // namespace driftless
