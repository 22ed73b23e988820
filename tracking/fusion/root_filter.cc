#include "tracking/fusion/root_filter.h"

#include <cmath>

namespace driftless {
namespace {

// A suit that has slipped is distrusted for about this long.
constexpr double kDistrustS = 0.3;

}  // namespace

Eigen::Vector3d SuitVelocity(const SuitSample& before, const SuitSample& after, double heading_rad) {
  return HeadingRotation(heading_rad) * (after.centre_in_suit - before.centre_in_suit) /
         ToSeconds(after.time - before.time);
}

void RootFilter::AddSample(const SuitSample& sample) {
  if (last_fix_) {
    const double dt_s = ToSeconds(sample.time - newest_->time);
    recent_slip_squared_ *= std::exp(-dt_s / kDistrustS);
    heading_.Advance(dt_s);
    centre_.Advance(dt_s, recent_slip_squared_);
    centre_.ObserveSuitVelocity(SuitVelocity(*newest_, sample, heading_.heading_rad()), dt_s,
                                sample.time - *last_fix_ < kLostAfter);
  }
  newest_ = sample;
}

void RootFilter::AddFix(const Fix& fix) {
  const double interval_s = last_fix_ ? ToSeconds(fix.time - *last_fix_) : 1;
  double trust = 1;
  if (fix.is_fresh_start || !last_fix_) {
    centre_ = {};
    heading_ = HeadingFilter(fix.fit.placement.heading_rad);
  } else {
    const Prediction expected = *Predict(fix.time);
    trust = TrustInFix(fix.fit, expected.placement.centre, expected.covariance);
  }
  centre_.ObserveFix(fix.fit, ToSeconds(newest_->time - fix.time), interval_s, trust);
  heading_.Observe(fix.fit, interval_s);
  // Only the picture can show a slip. Out of view, trust in the suit returns.
  recent_slip_squared_ = std::max(recent_slip_squared_, centre_.slip().squaredNorm());
  last_fix_ = fix.time;
}

std::optional<Prediction> RootFilter::Predict(VideoTime time) const {
  if (!last_fix_) return std::nullopt;
  return Prediction{{centre_.position() + ToSeconds(time - newest_->time) * centre_.velocity(), heading_.heading_rad()},
                    centre_.covariance.topLeftCorner<3, 3>()};
}

}  // namespace driftless
