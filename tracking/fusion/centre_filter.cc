#include "tracking/fusion/centre_filter.h"

#include <algorithm>
#include <cmath>

namespace driftless {
namespace {

using Eigen::Matrix3d;
using Eigen::Vector3d;
template <int Rows>
using Observation = Eigen::Matrix<double, Rows, CentreFilter::Vector::RowsAtCompileTime>;

constexpr double kGravity = 9.81;
// Velocity wanders by this much in a second (m/s). Feet push harder up than sideways, and in flight nothing pushes.
constexpr double kLevelWander = 0.6;
constexpr double kVerticalWander = 2;
constexpr double kLevelWanderInFlight = 0.15;
constexpr double kVerticalWanderInFlight = 1;

constexpr double kLeastSlip = 0.08;
constexpr double kLeastSlide = 0.012;
constexpr double kSlipShare = 0.5;
constexpr double kSlipMemoryS = 0.4;
// Positions reckoned from the suit's root, or from a resting support, also jitter by this much in a second (m).
constexpr double kSuitJitter = 0.05;
constexpr double kRestJitter = 0.02;
constexpr double kSurpriseShare = 0.3;
// An actor gets about this far in a second (m).
constexpr double kLevelRoaming = 0.6;
constexpr double kVerticalRoaming = 0.3;

constexpr double kDepthBiasSigma = 0.005;
constexpr double kDepthBiasMemoryS = 1;
constexpr double kFloorSigmaM = 0.008;
constexpr double kSoleSigmaM = 0.012;
// These errors last about so long, so more samples or frames count for less each.
constexpr double kSoleMemoryS = 0.5;
constexpr double kFixMemoryS = 0.07;
constexpr double kSlideMemoryS = 0.1;
constexpr double kOutlierSigmas = 4;
constexpr double kNegligible = 1e-3;

constexpr double kUnknownPositionM = 30;
constexpr double kHipsSigmaM = 0.007;

double Square(double value) { return value * value; }

// What an error that fades over `memory_s` gains in a step, as a share of its variance.
double Renewal(double dt_s, double memory_s) { return -std::expm1(-2 * dt_s / memory_s); }

Observation<3> FixObservation(const Vector3d& from_camera, double age_s) {
  Observation<3> observation = Observation<3>::Identity();
  observation.middleCols<3>(CentreFilter::kVelocity).diagonal().setConstant(-age_s);
  observation.col(CentreFilter::kDepthBias) = -from_camera;
  return observation;
}

// Of the lowest point's height, plus its drop.
Observation<1> SoleObservation(const Vector3d& camera_position) {
  Observation<1> observation = Observation<1>::Unit(1);
  observation[CentreFilter::kScale] = -camera_position.y();
  observation[CentreFilter::kFloor] = -1;
  return observation;
}

}  // namespace

CentreFilter::CentreFilter(const FusionOptions& options) : camera_position(options.camera_position) {
  covariance.diagonal().tail<3>() << Square(options.scale_sigma), Square(kDepthBiasSigma), Square(kFloorSigmaM);
  ForgetMotion();
}

void CentreFilter::ForgetMotion() {
  mean.segment<kScale - kVelocity>(kVelocity).setZero();
  covariance.topRows<kScale>().setZero();
  covariance.leftCols<kScale>().setZero();
  covariance.diagonal().head<kScale>() << Vector3d::Constant(Square(kUnknownPositionM)), Vector3d::Ones(),
      Eigen::Matrix<double, 5, 1>::Constant(Square(0.3));
}

CentreFilter::Matrix CentreFilter::Transition(double dt_s) {
  Matrix transition = Matrix::Identity();
  transition.block<3, 3>(0, kVelocity).diagonal().setConstant(dt_s);
  transition.diagonal().segment<5>(kSlip).setConstant(std::exp(-dt_s / kSlipMemoryS));
  transition(kDepthBias, kDepthBias) = std::exp(-dt_s / kDepthBiasMemoryS);
  return transition;
}

Gaussian<3> CentreFilter::OnStage() const {
  Observation<3> observation = Observation<3>::Identity();
  observation.col(kScale) = mean.head<3>() - camera_position;
  return {observation * mean, observation.lazyProduct(covariance).eval().lazyProduct(observation.transpose()) +
                                  Square(kHipsSigmaM) * Matrix3d::Identity()};
}

Gaussian<3> CentreFilter::ExpectedFix(double age_s) const {
  const Observation<3> observation = FixObservation(mean.head<3>() - camera_position, age_s);
  return {observation * mean, observation.lazyProduct(covariance).eval().lazyProduct(observation.transpose())};
}

Gaussian<1> CentreFilter::Clearance(const SuitSample& sample) const {
  const Observation<1> observation = SoleObservation(camera_position);
  return {observation * mean - Scalar(sample.drop_m),
          observation * covariance * observation.transpose() + Scalar(Square(kSoleSigmaM))};
}

void CentreFilter::Advance(double dt_s, const Reliance& reliance) {
  const Matrix transition = Transition(dt_s);
  mean = transition * mean;
  mean[1] -= reliance.flight * kGravity * dt_s * dt_s / 2;
  mean[kVelocity + 1] -= reliance.flight * kGravity * dt_s;
  covariance = transition * covariance * transition.transpose();

  const double level = std::lerp(kLevelWander, kLevelWanderInFlight, reliance.flight);
  const double vertical = std::lerp(kVerticalWander, kVerticalWanderInFlight, reliance.flight);
  const Vector3d wander = Vector3d(level, vertical, level).cwiseAbs2() * dt_s;
  covariance.block<3, 3>(0, 0).diagonal() += wander * dt_s * dt_s / 3;
  covariance.block<3, 3>(0, kVelocity).diagonal() += wander * dt_s / 2;
  covariance.block<3, 3>(kVelocity, 0).diagonal() += wander * dt_s / 2;
  covariance.diagonal().segment<3>(kVelocity) += wander;
  const double renewal = Renewal(dt_s, kSlipMemoryS);
  covariance.diagonal().segment<3>(kSlip).array() +=
      (Square(kLeastSlip) + kSlipShare * reliance.slip_squared) * renewal;
  covariance.diagonal().segment<2>(kSlide).array() +=
      (Square(kLeastSlide) + kSlipShare * reliance.slide_squared) * renewal;
  covariance(kDepthBias, kDepthBias) += Square(kDepthBiasSigma) * Renewal(dt_s, kDepthBiasMemoryS);
}

void CentreFilter::ObserveSample(const SuitSample& sample, double heading_rad, const Reliance& reliance, bool is_seen,
                                 const Cues& cues) {
  if (sample.is_held && sample.dt_s > 0) {
    // With no word from the suit, a body does not go on for ever as it last did.
    Observation<3> observation = Observation<3>::Zero();
    observation.middleCols<3>(kVelocity).setIdentity();
    const Vector3d roaming(kLevelRoaming, kVerticalRoaming, kLevelRoaming);
    Observe<3>(observation, Vector3d::Zero(), (roaming.cwiseAbs2() / sample.dt_s).asDiagonal());
  }
  if (!sample.shows_motion()) return;
  if (cues.suit_root && sample.knows_velocity) {
    Observation<3> observation = Observation<3>::Zero();
    observation.middleCols<3>(kVelocity).setIdentity();
    observation.middleCols<3>(kSlip).setIdentity();
    const Vector3d reported = HeadingRotation(heading_rad) * sample.velocity;
    // A suit's root can leap, as when it pins another foot. No body does, so a large surprise is mostly noise. But
    // discounting surprises biases the velocity, which only the picture can make good.
    const double surprise = is_seen ? kSurpriseShare * (reported - observation * mean).squaredNorm() : 0;
    Observe<3>(observation, reported, (Square(kSuitJitter) / sample.dt_s + surprise) * Matrix3d::Identity());
  }
  if (cues.floor && reliance.floor > kNegligible) {
    Observe<1>(SoleObservation(camera_position), Scalar(sample.drop_m),
               Scalar(Square(kSoleSigmaM) * kSoleMemoryS / sample.dt_s / reliance.floor));
  }
}

void CentreFilter::ObserveRest(const SuitSample& sample, const Reliance& reliance) {
  if (!sample.shows_motion() || reliance.rest < kNegligible) return;
  Observation<3> observation = Observation<3>::Zero();
  observation.middleCols<3>(kVelocity).setIdentity();
  observation(0, kSlide) = observation(2, kSlide + 1) = -1;
  // A slide is level. What it says against resting at all widens the noise in every direction.
  const double variance = Square(kRestJitter) + kSlideMemoryS * reliance.slide_squared;
  Observe<3>(observation, reliance.velocity_if_resting, variance / sample.dt_s / reliance.rest * Matrix3d::Identity());
}

void CentreFilter::ObserveFix(const Fit& fit, double age_s, double interval_s, double trust) {
  const double repetition = kFixMemoryS / std::clamp(interval_s, 1e-4, kFixMemoryS);
  Observe<3>(FixObservation(fit.placement.centre - camera_position, age_s), fit.placement.centre,
             fit.covariance * repetition / trust);
}

double TrustInFix(const Fit& fit, const Gaussian<3>& expected) {
  const Vector3d miss = fit.placement.centre - expected.mean;
  return 1 / (1 + miss.dot((fit.covariance + expected.covariance).inverse() * miss) / Square(kOutlierSigmas));
}

}  // namespace driftless
