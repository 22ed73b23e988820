#include "tracking/live/pose_history.h"

#include <algorithm>

#include "motion/skeleton.h"

namespace driftless {
namespace {

constexpr Duration kLongestCoveredGap = std::chrono::milliseconds(200);
// As far as learning moves the camera's delay.
constexpr Duration kExcerptReach = std::chrono::milliseconds(150);
constexpr Duration kExcerptSpacing = std::chrono::milliseconds(15);

}  // namespace

void PoseHistory::Add(SharedPose pose) {
  std::erase_if(growing_, [&](const Excerpt& excerpt) { return !Extend(excerpt, pose); });
  poses_.push_back(std::move(pose));
}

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

PoseLookup PoseHistory::Keep(VideoTime time) {
  std::size_t index = FirstAfter(time) - 1;
  while (index > 0 && !poses_[index]->begins_epoch && poses_[index]->time > time - kExcerptReach) --index;
  const Excerpt excerpt{std::make_shared<PoseHistory>(), time + kExcerptReach};
  excerpt.history->poses_.push_back(poses_[index]);
  ++index;
  while (index < poses_.size() && Extend(excerpt, poses_[index])) ++index;
  if (index == poses_.size()) growing_.push_back(excerpt);
  return [history = excerpt.history](SuitTime at, Pose& pose) { history->PoseAt(kSameClock.ToVideo(at), pose); };
}

bool PoseHistory::Extend(const Excerpt& excerpt, const SharedPose& pose) {
  if (pose->begins_epoch) return false;
  std::deque<SharedPose>& kept = excerpt.history->poses_;
  // The newest is always there, and stays if it is far enough from the one before.
  if (kept.size() > 1 && kept.back()->time - kept.end()[-2]->time < kExcerptSpacing) kept.pop_back();
  kept.push_back(pose);
  return pose->time < excerpt.end;
}

}  // namespace driftless
