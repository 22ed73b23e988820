#include "tracking/live/live_placer.h"

#include <utility>

#include "tracking/live/root_leap.h"

namespace driftless {
namespace {

// An older placing would take too long to bring up to date, and a newer one is sure to follow.
constexpr Duration kOldestPlacing = std::chrono::milliseconds(100);
// No real root keeps every digit for this long.
constexpr double kPinnedAfterS = 0.2;

}  // namespace

LivePlacer::LivePlacer(const SuitRecording& suit, std::shared_ptr<Handover> handover)
    : skeleton_(suit.clip.skeleton()), handover_(std::move(handover)), epochs_(suit.humanoid) {}

SharedPose LivePlacer::Report(const PoseTiming& timing, const Pose& pose) {
  suit_from_joint_.resize(pose.size());
  const Eigen::Vector3d moved = pose[0].translation - suit_from_joint_[0].translation;
  root_still_s_ = moved.x() == 0 && moved.z() == 0 ? root_still_s_ + timing.step_s : 0;
  ComputeWorldPoses(skeleton_, pose, suit_from_joint_);

  const bool has_leapt = HasLeapt(moved, timing.step_s);
  if (timing.follows_break) epochs_.Interrupt();
  const bool begins_epoch = epochs_.Add(suit_from_joint_, timing.step_s) || timing.follows_break;
  ReportedPose reported{timing.time, timing.step_s, begins_epoch, root_still_s_ < kPinnedAfterS && !has_leapt, pose};
  reported.pose[0] = epochs_.steady_from_reported() * pose[0];
  return std::make_shared<const ReportedPose>(std::move(reported));
}

void LivePlacer::Adopt(std::unique_ptr<Placing> placing) {
  const std::deque<SharedPose>& poses = recent_.poses();
  if (placing->time < poses.front()->time) return;
  for (std::size_t index = recent_.FirstAfter(placing->time); index < poses.size(); ++index)
    placing->placer.Add(*placing->body, *poses[index]);
  if (placing_) placing->placer.filter().TakeOverFrom(placing_->placer.filter());
  spent_ = std::exchange(placing_, std::move(placing));
  has_revisions_ = true;
}

std::span<const PathPoint> LivePlacer::TakeRevisions() {
  return std::exchange(has_revisions_, false) ? placing_->revised : std::span<const PathPoint>();
}

Placed LivePlacer::Place(const PoseTiming& timing, Pose& pose) {
  const SharedPose reported = Report(timing, pose);
  unsent_.push_back(reported);
  if (std::unique_ptr<Placing> placing = handover_->Trade(unsent_, spent_)) Adopt(std::move(placing));
  recent_.ForgetBefore(timing.time - kOldestPlacing);
  recent_.Add(reported);
  if (!placing_) return {};

  placing_->placer.Add(*placing_->body, *reported);
  const PosedBody& posed = placing_->placer.posed();
  Placed placed = placing_->placer.filter().Place();
  for (const int joint : placing_->body->sensor_joints())
    pose[joint].rotation = posed.parent_from_joint[joint].rotation;
  pose[0] = placed.placement.StageFromBody() * Rigid3d{.translation = -posed.centre_in_suit} * posed.suit_from_joint[0];
  return placed;
}

}  // namespace driftless
