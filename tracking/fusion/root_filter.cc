#include "tracking/fusion/root_filter.h"

#include <cmath>

#include "tracking/fusion/grounding.h"

namespace driftless {
namespace {

using namespace std::chrono_literals;

// A suit that has slipped, or a foot that has slid, is distrusted for about this long.
constexpr double kDistrustS = 0.3;
constexpr double kSlideLagS = 0.1;
constexpr double kAccelerationMemoryS = 0.08;

// Until then, a leap corrects a first guess and is best made at once.
constexpr Duration kSettlingTime = 1s;
constexpr Duration kRecoveryTime = 200ms;
constexpr double kGlideRate = 6;  // Of a critically damped spring, a second.
constexpr double kArrivedM = 0.02;
constexpr double kSomeoneElseM = 1;

}  // namespace

void RootFilter::AddSample(const SuitSample& sample) {
  newest_ = sample;
  if (!last_fix_) return;
  const double fading = std::exp(-sample.dt_s / kDistrustS);
  const double acceleration = (witness_.velocity().y() - lagging_vertical_velocity_) / kAccelerationMemoryS;
  lagging_vertical_velocity_ += acceleration * std::min(sample.dt_s, kAccelerationMemoryS);
  heading_.Advance(sample);
  for (CentreFilter* filter : {&centre_, &witness_}) filter->Advance(sample.dt_s, reliance_);

  // Only the picture can show a flight. Out of view, one would never end.
  const bool is_seen = sample.time - *last_fix_ < kLostAfter + lateness_;
  const Reliance before = reliance_;
  reliance_ = JudgeGrounding(witness_, sample, heading_.heading_rad(), is_seen ? acceleration : 0, options_.cues);
  reliance_.slip_squared = std::max(fading * before.slip_squared, is_seen ? 0 : kUnseenSlip * kUnseenSlip);
  slide_ += std::min(sample.dt_s / kSlideLagS, 1.0) * (witness_.velocity() - reliance_.velocity_if_resting - slide_);
  reliance_.slide_squared =
      std::max(fading * before.slide_squared, is_seen ? slide_.squaredNorm() : kUnseenSlip * kUnseenSlip);
  for (CentreFilter* filter : {&centre_, &witness_})
    filter->ObserveSample(sample, heading_.heading_rad(), reliance_, is_seen, options_.cues);
  centre_.ObserveRest(sample, reliance_);
  if (is_seen) {
    drift_.Watch(sample, witness_.mean.head<3>(), heading_.heading_rad());
  } else {
    unseen_legwork_m_ += UnseenDrift::LegworkM(sample);
  }
  Glide(sample.dt_s);
}

void RootFilter::Glide(double dt_s) {
  const Eigen::Vector4d push = lag_rate_ + kGlideRate * lag_;
  const double decay = std::exp(-kGlideRate * dt_s);
  lag_ = (lag_ + push * dt_s) * decay;
  lag_rate_ = (lag_rate_ - kGlideRate * push * dt_s) * decay;
}

Eigen::Vector4d RootFilter::PositionAndHeading() const {
  return (Eigen::Vector4d() << centre_.OnStage().mean, heading_.heading_rad()).finished();
}

void RootFilter::AddFix(const Fix& fix) {
  const double interval_s = last_fix_ ? ToSeconds(fix.time - *last_fix_) : 1;
  const double age_s = ToSeconds(newest_->time - fix.time);
  const Eigen::Vector4d before = PositionAndHeading();
  if (!first_fix_) first_fix_ = fix.time;
  const bool is_back = fix.is_fresh_start || interval_s > ToSeconds(kLostAfter);
  if (is_back && fix.time - *first_fix_ > kSettlingTime) recovery_end_ = fix.time + kRecoveryTime;

  const bool starts_afresh = !last_fix_ || fix.is_fresh_start;
  if (starts_afresh) {
    if (!last_fix_ || !fix.is_of_held_pose) heading_ = HeadingFilter(fix.fit.placement.heading_rad);
    lagging_vertical_velocity_ = 0;
  }
  heading_.ObserveFit(fix.fit, interval_s);
  for (CentreFilter* filter : {&centre_, &witness_}) {
    if (fix.is_other_person) *filter = CentreFilter(options_);
    if (starts_afresh) filter->ForgetMotion();
    filter->ObserveFix(fix.fit, age_s, interval_s, TrustInFix(fix.fit, filter->ExpectedFix(age_s)));
  }
  // Only the picture can show a slip.
  reliance_.slip_squared = std::max(reliance_.slip_squared, witness_.slip().squaredNorm());
  last_fix_ = fix.time;
  unseen_legwork_m_ = 0;
  agreement_ = fix.fit.agreement;
  is_tentative_ = fix.is_tentative;

  if (fix.time < recovery_end_) GlideFrom(before);
}

void RootFilter::GlideFrom(const Eigen::Vector4d& position_and_heading) {
  lag_ += position_and_heading - PositionAndHeading();
  lag_[3] = TurnBetween(0, lag_[3]);
}

void RootFilter::TakeOverFrom(const RootFilter& shown) {
  lag_ = shown.lag_;
  lag_rate_ = shown.lag_rate_;
  if (*shown.last_fix_ < recovery_end_ || shown.first_fix_ != first_fix_) GlideFrom(shown.PositionAndHeading());
}

std::optional<Prediction> RootFilter::Predict(VideoTime time) const {
  if (!last_fix_) return std::nullopt;
  const Gaussian<3> expected = centre_.ExpectedFix(ToSeconds(newest_->time - time));
  return Prediction{{expected.mean, heading_.heading_rad()}, expected.covariance};
}

Placed RootFilter::Place() const {
  if (!last_fix_) return {{newest_->centre_in_suit}};
  const Eigen::Vector4d shown = PositionAndHeading() + lag_;
  const Eigen::Vector3d lag_m = lag_.head<3>();
  PoseStatus status{TrackingState::kCoasting, centre_.OnStage().covariance + lag_m * lag_m.transpose()};
  status.covariance += drift_.Covariance(unseen_legwork_m_);
  if (newest_->is_held) status.covariance.diagonal().array() += kHeldPoseErrorM * kHeldPoseErrorM;
  if (is_tentative_) status.covariance += kSomeoneElseM * kSomeoneElseM * Eigen::Vector3d(1, 0, 1).asDiagonal();
  if (!newest_->is_held && newest_->time - *last_fix_ < kLostAfter + lateness_) {
    status.state = lag_m.norm() > kArrivedM ? TrackingState::kRecovering : TrackingState::kTracking;
    status.agreement = agreement_;
  }
  return {{shown.head<3>(), shown[3]}, status, centre_.mean[CentreFilter::kScale]};
}

}  // namespace driftless
