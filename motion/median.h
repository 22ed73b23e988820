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

}  // namespace driftless
