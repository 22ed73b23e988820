#include "tracking/pose_placer.h"

namespace driftless {
namespace {

using namespace std::chrono_literals;

// Until then, a leap corrects a first guess and is best made at once.
constexpr Duration kSettlingTime = 1s;
constexpr Duration kRecoveryTime = 200ms;
constexpr double kGlideRate = 8;  // Of a critically damped spring, a second.
constexpr double kCorrectionLagS = 0.18;
constexpr double kArrivedM = 0.02;
constexpr double kSomeoneElseM = 1;

}  // namespace

void PosePlacer::Add(const Body& body, const ReportedPose& reported) {
  if (reported.begins_epoch) {
    lesson_.corrections.sensor_errors().setZero();
    applied_.sensor_errors().setZero();
  }
  const double share = std::min(reported.dt_s / kCorrectionLagS, 1.0);
  const double fit_shift = share * lesson_.fit_shifts.dot(lesson_.corrections.values - applied_.values);
  applied_.values += share * (lesson_.corrections.values - applied_.values);
  moment_.sample = sampler_.Sample(body, applied_, reported);
  moment_.roughness = lesson_.inexperience;
  if (!last_fix_) return;

  moment_.is_seen = IsSeen();
  moment_.fit_shift += fit_shift;
  predictor_.Add(moment_);
  moment_.fit_shift = 0;
  if (moment_.is_seen) drift_.Watch(predictor_.newest());
  unseen_legwork_m_ += moment_.is_seen ? 0 : moment_.sample.legwork_m;

  const Eigen::Vector4d push = (lag_rate_ + kGlideRate * lag_) * reported.dt_s;
  const double decay = std::exp(-kGlideRate * reported.dt_s);
  lag_ = (lag_ + push) * decay;
  lag_rate_ = (lag_rate_ - kGlideRate * push) * decay;
  is_recovering_ &= lag_.head<3>().norm() > kArrivedM;
}

void PosePlacer::GlideFrom(const Predictor& shown, const Predictor& better) {
  const Placement from = PlaceOf(shown.estimate()).placement, to = PlaceOf(better.estimate()).placement;
  lag_.head<3>() += from.centre - to.centre;
  lag_[3] = TurnBetween(to.heading_rad, from.heading_rad + lag_[3]);
}

void PosePlacer::Revise(const Predictor& predictor, const Fix& fix) {
  if (!first_fix_) first_fix_ = fix.time;
  const bool is_back = last_fix_ && (fix.is_fresh_start || fix.time - *last_fix_ > kLostAfter);
  if (is_back && fix.time - *first_fix_ > kSettlingTime) recovery_end_ = fix.time + kRecoveryTime;
  if (fix.time < recovery_end_) {
    GlideFrom(predictor_, predictor);
    ++glides_;
    is_recovering_ = lag_.head<3>().norm() > kArrivedM;
  }
  predictor_ = predictor;
  last_fix_ = fix.time;
  unseen_legwork_m_ = 0;
  agreement_ = fix.fit.agreement;
  is_tentative_ = fix.is_tentative;
}

void PosePlacer::Revise(const Predictor& predictor, const Lesson& lesson) {
  if (moment_.sample.time - *first_fix_ > kSettlingTime) {
    GlideFrom(predictor_, predictor);
    ++glides_;
  }
  predictor_ = predictor;
  lesson_ = lesson;
  // The shape moves no joint, and the mesh is reshaped only at keys.
  const auto shape = Eigen::seq(Corrections::kMaskBias, Corrections::kFirstStretch - 1);
  moment_.fit_shift += lesson.fit_shifts(shape).dot(lesson.corrections.values(shape) - applied_.values(shape));
  applied_.values(shape) = lesson.corrections.values(shape);
}

void PosePlacer::Unlearn(const Lesson& lesson) {
  lesson_ = lesson;
  applied_ = lesson.corrections;
}

void PosePlacer::TakeOverFrom(const PosePlacer& shown) {
  lag_ = shown.lag_;
  lag_rate_ = shown.lag_rate_;
  if (shown.glides_ != glides_ || shown.first_fix_ != first_fix_) GlideFrom(shown.predictor_, predictor_);
  is_recovering_ = (shown.is_recovering_ || *shown.last_fix_ < recovery_end_ || shown.first_fix_ != first_fix_) &&
                   lag_.head<3>().norm() > kArrivedM;
}

std::optional<Prediction> PosePlacer::Predict(int camera, VideoTime time) const {
  return last_fix_ ? std::optional(predictor_.Predict(camera, time)) : std::nullopt;
}

Placed PosePlacer::Place() const {
  if (!last_fix_) return {{posed().centre_in_suit}};
  auto [placement, status] = PlaceOf(predictor_.estimate(), moment_.sample.is_held);
  const Eigen::Vector3d lag_m = lag_.head<3>();
  status.covariance += lag_m * lag_m.transpose() + drift_.Covariance(unseen_legwork_m_);
  if (is_tentative_) status.covariance += kSomeoneElseM * kSomeoneElseM * Eigen::Vector3d(1, 0, 1).asDiagonal();
  if (!moment_.sample.is_held && IsSeen()) {
    status.state = is_recovering_ ? TrackingState::kRecovering : TrackingState::kTracking;
    status.agreement = agreement_;
  }
  return {{placement.centre + lag_m, placement.heading_rad + lag_[3]}, status};
}

}  // namespace driftless
