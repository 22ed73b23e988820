#include "tracking/fusion/centre_filter.h"

#include <algorithm>
#include <cmath>

namespace driftless {
namespace {

using Eigen::Matrix3d;
using Eigen::Vector3d;
using Observation = Eigen::Matrix<double, 3, 9>;

// Velocity wanders by this much in a second (m/s). Feet push harder up than sideways.
constexpr double kLevelWander = 0.6;
constexpr double kVerticalWander = 2;

constexpr double kLeastSlip = 0.06;  // m/s
constexpr double kSlipShare = 0.5;   // Of the recent slip, squared, that is expected along each axis.
constexpr double kSlipMemoryS = 0.4;
// The suit's position also jitters, by this much in a second (m).
constexpr double kSuitJitter = 0.02;
constexpr double kSurpriseShare = 0.3;

// A fix's error lasts about this long, so a faster camera's fixes count for less each.
constexpr double kFixMemoryS = 0.1;
constexpr double kOutlierSigmas = 4;

constexpr double kUnknownPositionM = 30;

void Observe(CentreFilter& filter, const Observation& observation, const Vector3d& value, const Matrix3d& noise) {
  const Eigen::Matrix<double, 9, 3> cross = filter.covariance * observation.transpose();
  const Eigen::Matrix<double, 9, 3> gain = cross * (observation * cross + noise).inverse();
  filter.mean += gain * (value - observation * filter.mean);
  const CentreFilter::Matrix reduced = filter.covariance - gain * cross.transpose();
  filter.covariance = (reduced + reduced.transpose()) / 2;
}

}  // namespace

CentreFilter::CentreFilter() : mean(Vector::Zero()), covariance(Matrix::Identity()) {
  covariance.bottomRightCorner<3, 3>() *= 0.3 * 0.3;
  covariance.topLeftCorner<3, 3>() *= kUnknownPositionM * kUnknownPositionM;
}

CentreFilter::Matrix CentreFilter::Transition(double dt_s) {
  Matrix transition = Matrix::Identity();
  transition.block<3, 3>(0, 3).diagonal().setConstant(dt_s);
  transition.bottomRightCorner<3, 3>() *= std::exp(-dt_s / kSlipMemoryS);
  return transition;
}

void CentreFilter::Advance(double dt_s, double recent_slip_squared) {
  const Matrix transition = Transition(dt_s);
  mean = transition * mean;
  covariance = transition * covariance * transition.transpose();

  const Vector3d wander = Vector3d(kLevelWander, kVerticalWander, kLevelWander).cwiseAbs2() * dt_s;
  covariance.block<3, 3>(0, 0).diagonal() += wander * dt_s * dt_s / 3;
  covariance.block<3, 3>(0, 3).diagonal() += wander * dt_s / 2;
  covariance.block<3, 3>(3, 0).diagonal() += wander * dt_s / 2;
  covariance.block<3, 3>(3, 3).diagonal() += wander;
  covariance.block<3, 3>(6, 6).diagonal().array() +=
      (kLeastSlip * kLeastSlip + kSlipShare * recent_slip_squared) * -std::expm1(-2 * dt_s / kSlipMemoryS);
}

void CentreFilter::ObserveSuitVelocity(const Vector3d& velocity_on_stage, double dt_s, bool is_seen) {
  const Observation observation =
      (Observation() << Matrix3d::Zero(), Matrix3d::Identity(), Matrix3d::Identity()).finished();
  // A suit's root can leap, as when it pins another foot. No body does, so a large surprise is mostly noise. But
  // discounting surprises biases the velocity, which only the picture can make good.
  const double surprise = is_seen ? kSurpriseShare * (velocity_on_stage - observation * mean).squaredNorm() : 0;
  Observe(*this, observation, velocity_on_stage, (kSuitJitter * kSuitJitter / dt_s + surprise) * Matrix3d::Identity());
}

void CentreFilter::ObserveFix(const Fit& fit, double age_s, double interval_s, double trust) {
  const Observation observation =
      (Observation() << Matrix3d::Identity(), -age_s * Matrix3d::Identity(), Matrix3d::Zero()).finished();
  const double repetition = kFixMemoryS / std::clamp(interval_s, 1e-4, kFixMemoryS);
  Observe(*this, observation, fit.placement.centre, fit.covariance * repetition / trust);
}

double TrustInFix(const Fit& fit, const Vector3d& believed, const Matrix3d& belief_covariance) {
  const Vector3d miss = fit.placement.centre - believed;
  return 1 / (1 + miss.dot((fit.covariance + belief_covariance).inverse() * miss) / (kOutlierSigmas * kOutlierSigmas));
}

}  // namespace driftless
