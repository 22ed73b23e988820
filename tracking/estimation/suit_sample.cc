#include "tracking/estimation/suit_sample.h"

#include <utility>

#include "tracking/body/root_leap.h"

namespace driftless {

SuitSample SuitSampler::Sample(const Body& body, const Corrections& corrections, const ReportedPose& reported) {
  // No real root keeps every digit for this long.
  constexpr double kPinnedAfterS = 0.2;
  constexpr double kGlidingSpeed = 0.2;  // Still legs may be on wheels.
  posed_.parent_from_joint = reported.pose;
  body.CorrectAndApply(corrections, posed_);
  SuitSample sample{.time = reported.time,
                    .dt_s = std::max(reported.dt_s, SuitSample::kShortestStepS),
                    .begins_epoch = reported.begins_epoch,
                    .is_held = reported.is_held,
                    .doubts_heading = reported.doubts_heading,
                    .follows_gap = std::exchange(was_held_, reported.is_held) || reported.dt_s <= 0,
                    .drop_m = posed_.Drop(),
                    .legwork_m = kGlidingSpeed * reported.dt_s};
  before_.parent_from_joint.swap(last_reported_);
  last_reported_ = reported.pose;
  if (!sample.shows_motion()) return sample;

  // Both poses are posed anew, so that a change of the corrections is no motion.
  body.CorrectAndApply(corrections, before_);
  sample.drop_rate = (sample.drop_m - before_.Drop()) / reported.dt_s;
  for (int support = 0; support < kFootSupportCount; ++support)
    sample.legwork_m += (posed_.supports[support] - before_.supports[support]).norm() / kFootSupportCount;
  const int hips = body.sensor_joints().front();
  const Eigen::Vector3d moved = posed_.suit_from_joint[hips].translation - before_.suit_from_joint[hips].translation;
  root_still_s_ = moved.x() == 0 && moved.z() == 0 ? root_still_s_ + reported.dt_s : 0;
  if (cues_.suit_root && root_still_s_ < kPinnedAfterS && !HasLeapt(moved, reported.dt_s)) {
    sample.velocity = (posed_.centre_in_suit - before_.centre_in_suit) / reported.dt_s;
  } else if (cues_.contacts) {
    sample.velocity = RestingStep() / reported.dt_s;
  }
  return sample;
}

Eigen::Vector3d SuitSampler::RestingStep() const {
  constexpr double kLowM = 0.015;  // A support that is this much higher than another counts a third as much.
  Eigen::Vector3d sum = Eigen::Vector3d::Zero();
  double total = 0;
  const double lowest = std::ranges::min(posed_.supports, {}, [](const auto& support) { return support.y(); }).y();
  for (int support = 0; support < kSupportCount; ++support) {
    const double weight = std::exp((lowest - posed_.supports[support].y()) / kLowM);
    sum += weight * (before_.supports[support] - posed_.supports[support]);
    total += weight;
  }
  return sum / total;
}

}  // namespace driftless
