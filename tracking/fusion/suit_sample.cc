#include "tracking/fusion/suit_sample.h"

#include <utility>

namespace driftless {

SuitSample SuitSampler::Sample(const Body& body, const Corrections& corrections, const ReportedPose& reported) {
  posed_.parent_from_joint = reported.pose;
  body.CorrectAndApply(corrections, posed_);
  SuitSample sample{.time = reported.time,
                    .dt_s = reported.dt_s,
                    .begins_epoch = reported.begins_epoch,
                    .knows_velocity = reported.root_travels,
                    .is_held = reported.is_held,
                    .doubts_heading = reported.doubts_heading,
                    .follows_hold = std::exchange(was_held_, reported.is_held),
                    .centre_in_suit = posed_.centre_in_suit,
                    .drop_m = posed_.Drop(),
                    .supports = posed_.supports};
  sample.support_velocities.fill(Eigen::Vector3d::Zero());
  before_.parent_from_joint.swap(last_reported_);
  last_reported_ = reported.pose;
  if (before_.parent_from_joint.empty()) sample.dt_s = 0;
  if (!sample.shows_motion()) return sample;
  body.CorrectAndApply(corrections, before_);
  sample.velocity = (posed_.centre_in_suit - before_.centre_in_suit) / sample.dt_s;
  for (int support = 0; support < kSupportCount; ++support) {
    sample.support_velocities[support] = (posed_.supports[support] - before_.supports[support]) / sample.dt_s;
  }
  return sample;
}

}  // namespace driftless
