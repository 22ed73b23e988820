#include "server/live/live_actor.h"

namespace driftless {
namespace {

constexpr Duration kPoseCost = Duration(std::chrono::seconds(1)) / kMostPosesPerSecond;
constexpr Duration kBurstAllowance = std::chrono::seconds(1);

SharedRig Resized(const SharedRig& rig, double factor) {
  if (factor == 1) return rig;
  SuitRecording suit = AsRecording(*rig);
  suit.clip.ScaleLengths(factor);
  return MakeRig(suit.clip.skeleton(), rig->humanoid);
}

}  // namespace

LiveActor::LiveActor(const SharedRig& rig, const Traits& traits, const TrackingConfig& tracking,
                     std::shared_ptr<Handover> handover)
    : given_rig_(rig),
      size_factor_(handover ? SizeFactor(traits.profile, traits.height_m, rig->height_m) : 1),
      rig_(Resized(rig, size_factor_)),
      suit_(AsRecording(*rig_)),
      smoother_(tracking.smooth_s, handover ? FromSeconds(tracking.look_ahead_s) : Duration()),
      feet_(suit_, tracking.locks_feet ? FootLocking::kOn : FootLocking::kOff) {
  if (handover) placer_.emplace(suit_, std::move(handover));
}

void LiveActor::SetGivenRig(SharedRig rig) {
  if (rig->skeleton.joints.size() != rig_->skeleton.joints.size()) rig_ = Resized(rig, size_factor_);
  given_rig_ = std::move(rig);
}

LiveActor::Intake LiveActor::Add(ActorPose actor, VideoTime arrival) {
  if (paid_until_ > arrival + kBurstAllowance) return Intake::kTooMany;
  paid_until_ = std::max(paid_until_, arrival) + kPoseCost;
  const std::optional<PoseTiming> timing = clock_.Map(actor.stamp, arrival);
  if (!timing) return Intake::kOvertaken;
  timing_ = *timing;

  std::vector<Grip> grips = GripsOf(actor);
  actor.rig = rig_;
  actor.stamp = {SenderStamp::Unit::kSeconds, ToSeconds(timing->time.time_since_epoch())};
  for (Rigid3d& joint : actor.pose) joint.translation *= size_factor_;
  const Rigid3d suit_from_hips = actor.pose[0];
  Pose added_joints(actor.pose.begin() + std::ssize(suit_.standing_pose), actor.pose.end());
  actor.pose.resize(suit_.standing_pose.size());
  const Placed placed = placer_ ? placer_->Place(*timing, actor.pose) : Placed();
  actor.status = placed.status;
  if (!is_held() || grips.size() != grips_.size()) grips_ = std::move(grips);
  if (placer_) smoother_.Revise(placer_->TakeRevisions());
  smoother_.Add({*timing, placed.placement.centre, std::move(actor), suit_from_hips, std::move(added_joints), grips_});
  return Intake::kTaken;
}

std::optional<ActorPose> LiveActor::Take(bool is_silent) {
  std::optional<PlacedPose> placed = is_silent ? smoother_.TakeEarly() : smoother_.Take();
  if (!placed) return std::nullopt;
  suit_from_hips_ = placed->suit_from_hips;
  ActorPose& actor = placed->actor;
  // The suit's own pose keeps its legs.
  Pose& pose = actor.status.state == TrackingState::kSearching ? unlocked_ = actor.pose : actor.pose;
  actor.status.contacts = feet_.Apply(pose, placed->timing.step_s);
  actor.pose.insert(actor.pose.end(), placed->added_joints.begin(), placed->added_joints.end());
  PlaceProps(placed->grips, actor);
  std::erase_if(actor.props, [](const Prop& prop) { return prop.world_from_prop.translation.norm() > kFarthestM; });
  return std::move(actor);
}

}  // namespace driftless
