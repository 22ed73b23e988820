#pragma once

#include <algorithm>
#include <cmath>
#include <limits>
#include <vector>

namespace driftless {

inline constexpr int kUnlimitedLookAhead = std::numeric_limits<int>::max();

inline constexpr double kGaussianReach = 4;  // In sigmas.

inline double GaussianWeight(double distance, double sigma) { return std::exp(-0.5 * std::pow(distance / sigma, 2)); }

// The weighted straight line through the neighbours of a value. In an even window it gives their mean. In a lopsided
// one, unlike the mean, it does not lag behind steady motion.
template <typename Value>
class LocalLine {
 public:
  explicit LocalLine(const Value& own) : own_(own), sum_(0 * own), moment_sum_(0 * own) {}

  // The value itself is among them, at a distance of 0.
  void Add(double signed_distance, double weight, const Value& value) {
    total_ += weight;
    moment_ += weight * signed_distance;
    square_moment_ += weight * signed_distance * signed_distance;
    sum_ += weight * (value - own_);
    moment_sum_ += weight * signed_distance * (value - own_);
  }

  Value Smoothed() const {
    const double determinant = total_ * square_moment_ - moment_ * moment_;
    return determinant > 0 ? Value(own_ + (square_moment_ * sum_ - moment_ * moment_sum_) / determinant) : own_;
  }

 private:
  Value own_, sum_, moment_sum_;
  double total_ = 0, moment_ = 0, square_moment_ = 0;
};

// Smooths evenly spaced numbers or vectors with a Gaussian whose `sigma` is in samples, using at most `look_ahead`
// samples of the future.
template <typename Value>
std::vector<Value> GaussianSmooth(const std::vector<Value>& values, double sigma,
                                  int look_ahead = kUnlimitedLookAhead) {
  const int count = static_cast<int>(values.size());
  const int reach = static_cast<int>(std::min<double>(kGaussianReach * sigma, count));
  std::vector<double> weights;
  for (int distance = 0; distance <= reach; ++distance) weights.push_back(GaussianWeight(distance, sigma));

  std::vector<Value> smoothed = values;
  for (int at = 0; at < count; ++at) {
    const int first = -std::min(reach, at);
    const int last = std::min({reach, look_ahead, count - 1 - at});
    if (first == last) continue;
    LocalLine line(values[at]);
    for (int step = first; step <= last; ++step) line.Add(step, weights[std::abs(step)], values[at + step]);
    smoothed[at] = line.Smoothed();
  }
  return smoothed;
}

}  // namespace driftless
