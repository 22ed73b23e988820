#pragma once

#include <Eigen/Core>

#include "tracking/fusion/fix.h"

namespace driftless {

// A Kalman filter for the centre of mass. Its state is position, velocity, and the slip: the error in the velocity that
// the suit reports, which is small in a walk and metres a second in a jump or a slide.
struct CentreFilter {
  using Vector = Eigen::Matrix<double, 9, 1>;
  using Matrix = Eigen::Matrix<double, 9, 9>;

  static Matrix Transition(double dt_s);

  CentreFilter();

  Eigen::Vector3d position() const { return mean.head<3>(); }
  Eigen::Vector3d velocity() const { return mean.segment<3>(3); }
  Eigen::Vector3d slip() const { return mean.tail<3>(); }

  // `recent_slip_squared` is how wrong the suit has been around now. The less, the more it is trusted.
  void Advance(double dt_s, double recent_slip_squared);
  void ObserveSuitVelocity(const Eigen::Vector3d& velocity_on_stage, double dt_s, bool is_seen);
  // The fix was taken `age_s` ago, and `interval_s` after the one before. `trust` is from 0 to 1.
  void ObserveFix(const Fit& fit, double age_s, double interval_s, double trust);

  Vector mean;
  Matrix covariance;
};

// From 1 down to 0 as a fix lies further from where the actor is believed to be.
double TrustInFix(const Fit& fit, const Eigen::Vector3d& believed, const Eigen::Matrix3d& belief_covariance);

}  // namespace driftless
