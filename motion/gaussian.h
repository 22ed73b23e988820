#pragma once

#include <algorithm>
#include <cmath>
#include <limits>
#include <vector>

namespace driftless {

inline constexpr int kUnlimitedLookAhead = std::numeric_limits<int>::max();

// Smooths evenly spaced numbers or vectors with a Gaussian whose `sigma` is in samples, using at most `look_ahead`
// samples of the future. Where the window is lopsided, at the ends or for lack of look-ahead, a weighted straight line
// takes the place of the mean, so steady motion does not lag.
template <typename Value>
std::vector<Value> GaussianSmooth(const std::vector<Value>& values, double sigma,
                                  int look_ahead = kUnlimitedLookAhead) {
  const int count = static_cast<int>(values.size());
  const int reach = static_cast<int>(std::min<double>(4 * sigma, count));
  std::vector<double> weights;
  for (int distance = 0; distance <= reach; ++distance)
    weights.push_back(std::exp(-0.5 * std::pow(distance / sigma, 2)));

  std::vector<Value> smoothed = values;
  for (int at = 0; at < count; ++at) {
    const int first = -std::min(reach, at);
    const int last = std::min({reach, look_ahead, count - 1 - at});
    if (first == last) continue;
    double total = 0;
    double moment = 0;
    double square_moment = 0;
    for (int step = first; step <= last; ++step) {
      total += weights[std::abs(step)];
      moment += weights[std::abs(step)] * step;
      square_moment += weights[std::abs(step)] * step * step;
    }
    for (int step = first; step <= last; ++step) {
      const double share =
          weights[std::abs(step)] * (square_moment - moment * step) / (total * square_moment - moment * moment);
      smoothed[at] += share * (values[at + step] - values[at]);
    }
  }
  return smoothed;
}

}  // namespace driftless
