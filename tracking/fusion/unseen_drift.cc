#include "tracking/fusion/unseen_drift.h"

#include <algorithm>

namespace driftless {

double UnseenDrift::LegworkM(const SuitSample& sample) {
  constexpr double kGlidingSpeed = 0.2;  // Still legs may be on wheels.
  double speed = 0;
  for (int support = 0; support < kFootSupportCount; ++support) speed += sample.support_velocities[support].norm();
  return sample.dt_s * (kGlidingSpeed + speed / kFootSupportCount);
}

void UnseenDrift::Watch(const SuitSample& sample, const Eigen::Vector3d& centre, double heading_rad) {
  constexpr double kLastingS = 1;
  constexpr double kMostSlip = 5;  // More is a leap of the suit's root, or of the estimate.
  const bool has_step = sample.shows_motion() && sample.time < watched_ + FromSeconds(1.5 * sample.dt_s);
  const Eigen::Vector3d step = centre - centre_;
  watched_ = sample.time;
  centre_ = centre;
  if (!has_step) return;
  const Eigen::Vector3d slip = HeadingRotation(heading_rad) * sample.velocity - step / sample.dt_s;
  lasting_slip_ +=
      std::min(sample.dt_s / kLastingS, 1.0) * (slip.cwiseMin(kMostSlip).cwiseMax(-kMostSlip) - lasting_slip_);
  level_drift_m_ += sample.dt_s * std::hypot(lasting_slip_.x(), lasting_slip_.z());
  vertical_drift_m_ += sample.dt_s * std::abs(lasting_slip_.y());
  legwork_m_ += LegworkM(sample);
}

Eigen::Matrix3d UnseenDrift::Covariance(double legwork_m) const {
  // What is still to come may be harder on the suit than what was seen.
  constexpr double kUsualShare = 0.35, kUsualWeightM = 1, kLeastShare = 0.1;
  constexpr double kStraightM = 6;  // Beyond it an actor has turned, and errors partly cancel.
  const double seen_m = legwork_m_ + kUsualWeightM;
  const double level = std::max((level_drift_m_ + kUsualShare * kUsualWeightM) / seen_m, kLeastShare);
  const Eigen::Vector3d sigmas_m = legwork_m * Eigen::Vector3d(level, vertical_drift_m_ / seen_m, level);
  return (sigmas_m.cwiseAbs2() / (1 + legwork_m / kStraightM)).asDiagonal();
}

}  // namespace driftless
