#include "tracking/estimation/unseen_drift.h"

#include <algorithm>

namespace driftless {

void UnseenDrift::Watch(const Moment& moment) {
  constexpr double kLastingS = 1;
  constexpr double kMostSlip = 5;  // More is a leap of the suit's root, or of the estimate.
  const SuitSample& sample = moment.sample;
  if (!sample.velocity) return;
  const Eigen::Vector3d slip = HeadingRotation(moment.values[MomentAt::kHeading]) * *sample.velocity -
                               moment.values.segment<3>(MomentAt::kVelocity);
  lasting_slip_ +=
      std::min(sample.dt_s / kLastingS, 1.0) * (slip.cwiseMin(kMostSlip).cwiseMax(-kMostSlip) - lasting_slip_);
  level_drift_m_ += sample.dt_s * std::hypot(lasting_slip_.x(), lasting_slip_.z());
  vertical_drift_m_ += sample.dt_s * std::abs(lasting_slip_.y());
  legwork_m_ += sample.legwork_m;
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
