#include "server/live/live_placer.h"

#include <utility>

namespace driftless {
namespace {

// An older placing would take too long to bring up to date, and a newer one is sure to follow.
constexpr Duration kOldestPlacing = std::chrono::milliseconds(100);

}  // namespace

LivePlacer::LivePlacer(const SuitRecording& suit, std::shared_ptr<Handover> handover)
    : skeleton_(suit.clip.skeleton()),
      handover_(std::move(handover)),
      screen_(suit.humanoid, SuitScreen::kLiveProofS) {}

SharedPose LivePlacer::Report(const PoseTiming& timing, Pose& pose) {
  using Kind = SuitScreen::Kind;
  suit_from_joint_.resize(pose.size());
  ComputeWorldPoses(skeleton_, pose, suit_from_joint_);
  if (timing.follows_break) screen_.Interrupt();
  const SuitScreen::Verdict verdict = screen_.Add(suit_from_joint_, timing.step_s);
  if (verdict.kind == Kind::kWithheld) pose = last_good_;

  const bool begins_epoch = !verdict.epochs.empty() || timing.follows_break;
  last_good_ = pose;
  ReportedPose reported{.time = timing.time,
                        .dt_s = timing.step_s,
                        .begins_epoch = begins_epoch,
                        .pose = pose,
                        .is_held = verdict.kind == Kind::kWithheld || verdict.kind == Kind::kFrozen,
                        .doubts_heading = verdict.doubts_heading || begins_epoch};
  reported.pose[0] = screen_.steady_from_reported() * pose[0];
  return std::make_shared<const ReportedPose>(std::move(reported));
}

void LivePlacer::Adopt(std::unique_ptr<Placing> placing) {
  const std::deque<SharedPose>& poses = recent_.poses();
  if (placing->time < poses.front()->time) return;
  for (std::size_t index = recent_.FirstAfter(placing->time); index < poses.size(); ++index)
    placing->placer.Add(*placing->body, *poses[index]);
  if (placing_) placing->placer.TakeOverFrom(placing_->placer);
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
  Placed placed = placing_->placer.Place();
  for (const int joint : placing_->body->sensor_joints())
    pose[joint].rotation = posed.parent_from_joint[joint].rotation;
  pose[0] = placed.placement.StageFromBody() * Rigid3d{.translation = -posed.centre_in_suit} * posed.suit_from_joint[0];
  return placed;
}

}  // namespace driftless
