#pragma once

#include <algorithm>

#include "tracking/chamfer/outline_fitter.h"
#include "tracking/fusion/kalman.h"
#include "tracking/fusion/suit_sample.h"

namespace driftless {

// A Kalman filter for the suit's heading and the rate at which it drifts, some degrees a minute.
struct HeadingFilter : Gaussian<2> {
  explicit HeadingFilter(double heading_rad)
      : Gaussian{{heading_rad, 0}, Vector(kInitialSigmaRad, kDriftSigma).cwiseAbs2().asDiagonal()} {}

  static Matrix Transition(double dt_s) { return Matrix{{1, dt_s}, {0, 1}}; }

  double heading_rad() const { return mean[0]; }

  void Advance(const SuitSample& sample) {
    const Matrix transition = Transition(sample.dt_s);
    mean = transition * mean;
    covariance = transition * covariance * transition.transpose();
    covariance.diagonal() += Vector(kWanderRad, kDriftWander).cwiseAbs2() * sample.dt_s;
    if (sample.begins_epoch) covariance.diagonal() += Vector(kInitialSigmaRad, kDriftSigma).cwiseAbs2();
    if (sample.doubts_heading) covariance(0, 0) += kAnyHeadingRad * kAnyHeadingRad;
  }

  // The fit was taken `interval_s` after the one before.
  void ObserveFit(const Fit& fit, double interval_s) {
    const double information = fit.heading.information * std::min(interval_s / kFitMemoryS, 1.0);
    if (information <= 0) return;
    Observe<1>({1, 0}, Scalar(mean[0] + TurnBetween(mean[0], fit.heading.value)), Scalar(1 / information));
  }

 private:
  static constexpr double kInitialSigmaRad = 0.15;
  static constexpr double kAnyHeadingRad = 2;
  static constexpr double kDriftSigma = 0.006;  // Radians a second.
  // Both in a second.
  static constexpr double kWanderRad = 0.005;
  static constexpr double kDriftWander = 0.0003;
  // A fit's error lasts as long as a pose does.
  static constexpr double kFitMemoryS = 0.4;
};

}  // namespace driftless
