#pragma once

#include <algorithm>
#include <chrono>
#include <vector>

namespace driftless {

// The median wall time of `work`, repeated for `seconds` and at least once.
template <typename Work>
double MedianSeconds(double seconds, Work work) {
  std::vector<double> times;
  double total = 0;
  do {
    const auto start = std::chrono::steady_clock::now();
    work();
    times.push_back(std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count());
    total += times.back();
  } while (total < seconds);
  std::ranges::sort(times);
  return times[times.size() / 2];
}

}  // namespace driftless
