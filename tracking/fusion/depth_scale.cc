#include "tracking/fusion/depth_scale.h"

#include <algorithm>
#include <cmath>

namespace driftless {
namespace {

constexpr double kFactorStep = 0.002;
constexpr double kFactorSigma = 0.015;

constexpr double kSoleSigmaM = 0.02;
// The likelihood of a sole off the floor, beside 1 for one right on it.
constexpr double kAboveFloor = 0.15;
constexpr double kBelowFloor = 0.02;
// A sole's error lasts about this long, and part of it for the whole take, so the evidence has a ceiling.
constexpr double kSoleMemoryS = 1.5;
constexpr double kMostObservations = 5;

}  // namespace

double DepthScale::FactorAt(int index) { return 1 + kFactorStep * (index - (kFactorCount - 1) / 2.0); }

void DepthScale::Add(double lowest_m, double duration_s) {
  for (int index = 0; index < kFactorCount; ++index) {
    const double sole = (camera_position_.y() + FactorAt(index) * (lowest_m - camera_position_.y())) / kSoleSigmaM;
    const double off_floor = sole > 0 ? kAboveFloor : kBelowFloor;
    log_likelihoods_[index] += duration_s * std::log(std::lerp(off_floor, 1.0, std::exp(-sole * sole / 2)));
  }
  seconds_ += duration_s;
}

double DepthScale::Factor() const {
  const double weight = 1 / std::max(kSoleMemoryS, seconds_ / kMostObservations);
  double total = 0;
  double mean = 0;
  for (int index = 0; index < kFactorCount; ++index) {
    const double deviation = (FactorAt(index) - 1) / kFactorSigma;
    const double posterior = std::exp(weight * log_likelihoods_[index] - deviation * deviation / 2);
    total += posterior;
    mean += posterior * FactorAt(index);
  }
  return mean / total;
}

}  // namespace driftless
