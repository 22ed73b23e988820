#include "tracking/body/pose_history.h"

#include <algorithm>

#include "motion/skeleton.h"

namespace driftless {
namespace {

constexpr Duration kLongestCoveredGap = std::chrono::milliseconds(200);

}  // namespace

void PoseHistory::ForgetBefore(VideoTime time) {
  while (!poses_.empty() && poses_.front()->time < time) poses_.pop_front();
}

std::size_t PoseHistory::FirstAfter(VideoTime time) const {
  return std::ranges::upper_bound(poses_, time, {}, &ReportedPose::time) - poses_.begin();
}

bool PoseHistory::Covers(VideoTime time) const {
  const std::size_t after = FirstAfter(time - Duration(1));
  return after > 0 && after < poses_.size() && poses_[after]->time - poses_[after - 1]->time <= kLongestCoveredGap;
}

void PoseHistory::PoseAt(VideoTime time, Pose& pose) const {
  const std::size_t index = FirstAfter(time);
  const ReportedPose& before = *poses_[std::max<std::size_t>(index, 1) - 1];
  pose = before.pose;
  if (index == 0 || index == poses_.size() || poses_[index]->begins_epoch) return;
  const ReportedPose& after = *poses_[index];
  BlendTowards(after.pose, ToSeconds(time - before.time) / ToSeconds(after.time - before.time), pose);
}

}  // namespace driftless
