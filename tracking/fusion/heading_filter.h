#pragma once

#include <algorithm>

#include "tracking/chamfer/outline_fitter.h"

namespace driftless {

// A Kalman filter for the suit's heading, which drifts by some degrees a minute.
class HeadingFilter {
 public:
  explicit HeadingFilter(double heading_rad) : heading_rad_(heading_rad) {}

  double heading_rad() const { return heading_rad_; }

  void Advance(double dt_s) { variance_ += kWanderRad * kWanderRad * dt_s; }

  // The fit was taken `interval_s` after the one before.
  void Observe(const Fit& fit, double interval_s) {
    Blend(fit.heading.value, fit.heading.information * std::min(interval_s / kFitMemoryS, 1.0));
  }

  // With an estimate from other fits.
  void Merge(const HeadingFilter& other) { Blend(other.heading_rad_, 1 / other.variance_); }

 private:
  static constexpr double kInitialSigmaRad = 0.15;
  static constexpr double kWanderRad = 0.012;  // In a second.
  // A fit's error comes mostly from the sensors' mounting, and so lasts as long as a pose does.
  static constexpr double kFitMemoryS = 0.4;

  void Blend(double heading_rad, double information) {
    variance_ = 1 / (1 / variance_ + information);
    heading_rad_ += variance_ * information * TurnBetween(heading_rad_, heading_rad);
  }

  double heading_rad_;
  double variance_ = kInitialSigmaRad * kInitialSigmaRad;
};

}  // namespace driftless
