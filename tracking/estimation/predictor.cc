#include "tracking/estimation/predictor.h"

#include "tracking/estimation/terms/fit.h"

namespace driftless {
namespace {

struct InMetres {
  static constexpr int kRows = 3;

  template <typename T>
  Eigen::Vector3<T> operator()(const Eigen::Vector3<T>& centre, const ActorOf<T>& actor) const {
    return centre * T(1.0 + actor[ActorAt::kScale]);
  }
};

}  // namespace

Placed PlaceOf(const Gaussian& estimate, bool is_held) {
  const auto centre = Linearise(InMetres(), estimate.mean, Block<3>{MomentAt::kCentre}, ActorBlock{Gaussian::kActor});
  const double added = Squared(kNoise.hips_m) + (is_held ? Squared(kNoise.held_pose_m) : 0);
  return {{centre.residuals, estimate.mean[MomentAt::kHeading]},
          {TrackingState::kCoasting, centre.Covariance(estimate.covariance) + added * Eigen::Matrix3d::Identity()}};
}

void Predictor::Reset(const Chain& chain, const Moment& newest, const Gaussian& estimate) {
  chain_ = chain;
  moments_.back() = newest;
  moments_.back().fixes.clear();
  estimate_ = estimate;
}

void Predictor::Add(const Moment& next) {
  auto& [before, now] = moments_;
  before = std::exchange(now, next);
  now.values = before.values;
  now.values.segment<3>(MomentAt::kCentre) += now.sample.dt_s * before.values.segment<3>(MomentAt::kVelocity);
  Reweigh(chain_.setting(), estimate_.shared(), moments_);
  chain_.MoveTo(before.values, estimate_.shared());
  thread_local Conditional forgotten;  // Only its memory is used again.
  chain_.Extend(now, forgotten);
  chain_.Solve(estimate_);
  now.values = estimate_.mean.head<MomentAt::kSize>();
}

Prediction Predictor::Predict(int camera, VideoTime time) const {
  const ExpectedFit expected{chain_.setting().viewpoints[camera], ToSeconds(newest().sample.time - time),
                             estimate_.mean.segment<3>(MomentAt::kCentre)};
  const auto centre = Linearise(expected, estimate_.mean, MomentBlock{0}, ActorBlock{Gaussian::kActor},
                                CameraBlock{Gaussian::CameraSlot(camera)});
  return {{centre.residuals, estimate_.mean[MomentAt::kHeading]}, centre.Covariance(estimate_.covariance)};
}

}  // namespace driftless
