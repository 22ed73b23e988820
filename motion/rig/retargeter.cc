#include "motion/rig/retargeter.h"

#include <algorithm>

#include "base/numeric.h"
#include "motion/rig/joint_matcher.h"

namespace driftless {
namespace {

using Eigen::Vector3d;

// A sole that is deeper under the floor than this belongs to a suit that does not know where the floor is.
constexpr double kMostLiftM = 0.06;
// A sole is kept out of the floor by levelling the foot, up to this angle, so that a resting ankle need not move.
constexpr double kMostLevellingRad = 0.45;
// Before that, the toes of a mesh bend up to this angle. Few suits have a sensor on them.
constexpr double kMostToeBendRad = 0.9;
// A foot that rests on something higher than this is not meant to be on the floor.
constexpr double kMostHoverM = 0.04;
// An ankle that is raised by less than the first of these stands flat. From the second on, the toes set its height.
constexpr double kHeelDownM = 0.03, kHeelUpM = 0.12;
// A foot that is this much higher than the other carries a third as much.
constexpr double kBearingHeightM = 0.03;
// A wrist is on the floor below the first of these heights, and free above the second.
constexpr double kHandDownM = 0.12, kHandUpM = 0.3;

std::array<Sole, 2> SolesOf(const Rig& rig) { return {Sole(rig, Role::kLeftFoot), Sole(rig, Role::kRightFoot)}; }

// Their rest poses may differ, where one of them had to be worked out from a motion.
bool HaveSameBones(const Rig& a, const Rig& b) {
  constexpr double kSameLengthM = 1e-4;
  return std::ranges::equal(a.skeleton.joints, b.skeleton.joints, [](const Joint& ours, const Joint& theirs) {
    return ours.parent == theirs.parent &&
           (ours.parent < 0 || std::abs(ours.offset.norm() - theirs.offset.norm()) < kSameLengthM);
  });
}

std::vector<Eigen::Quaterniond> AimLimbs(const Rig& source, const Rig& target) {
  using enum Role;
  std::vector aims(target.skeleton.joints.size(), Eigen::Quaterniond::Identity());
  for (const Role role : {kLeftUpperArm, kLeftLowerArm, kRightUpperArm, kRightLowerArm, kLeftUpperLeg, kLeftLowerLeg,
                          kRightUpperLeg, kRightLowerLeg}) {
    const auto bone = [role](const Rig& rig) -> Vector3d {
      return (RestPosition(rig, static_cast<Role>(static_cast<int>(role) + 1)) - RestPosition(rig, role)).normalized();
    };
    // Both lie within degrees of the T-pose.
    const Vector3d axis = bone(target).cross(bone(source));
    aims[target.humanoid[role]] = RotationBy(std::asin(axis.norm()) * axis.normalized());
  }
  return aims;
}

}  // namespace

Retargeter::Retargeter(SharedRig source, SharedRig target)
    : source_(std::move(source)),
      target_(std::move(target)),
      source_of_(MatchJoints(*source_, target_->skeleton, target_->humanoid)),
      aims_(AimLimbs(*source_, *target_)),
      scale_(RestLegLength(target_->skeleton, target_->humanoid) / RestLegLength(source_->skeleton, source_->humanoid)),
      is_same_(HaveSameBones(*source_, *target_)),
      keeps_above_floor_(!is_same_ || !target_->feet[0].empty()),
      source_soles_(SolesOf(*source_)),
      soles_(SolesOf(*target_)),
      legs_{Limb{BothLegs(AsRecording(*target_))[0], Role::kLeftFoot},
            Limb{BothLegs(AsRecording(*target_))[1], Role::kRightFoot}},
      arms_{
          Limb{{AsRecording(*target_), Role::kLeftUpperArm, Role::kLeftLowerArm, Role::kLeftHand, -Vector3d::UnitY()},
               Role::kLeftHand},
          Limb{{AsRecording(*target_), Role::kRightUpperArm, Role::kRightLowerArm, Role::kRightHand, Vector3d::UnitY()},
               Role::kRightHand}},
      world_from_source_(source_->skeleton.joints.size()),
      world_(target_->skeleton.joints.size()),
      pose_(world_.size()) {}

void Retargeter::CopyRotations(const Pose& pose) {
  const std::vector<Joint>& joints = target_->skeleton.joints;
  world_[0] = pose_[0] = {pose[0].rotation, scale_ * pose[0].translation};
  for (std::size_t joint = 1; joint < joints.size(); ++joint) {
    const int parent = joints[joint].parent, source = source_of_[joint];
    pose_[joint] = {.translation = joints[joint].offset};
    if (source >= 0) {
      pose_[joint].rotation = world_[parent].rotation.conjugate() * world_from_source_[source].rotation * aims_[joint];
      // A bone that both have stretches alike.
      const Joint& theirs = source_->skeleton.joints[source];
      if (theirs.parent == source_of_[parent])
        pose_[joint].translation += scale_ * (pose[source].translation - theirs.offset);
    }
    world_[joint] = world_[parent] * pose_[joint];
  }
}

void Retargeter::FindGoals(std::array<double, 2> rests) {
  std::array<double, 2> heights{};
  for (const int side : {0, 1}) {
    // It is the sole's height that is scaled, as feet differ in shape.
    Limb& leg = legs_[side];
    const Sole &theirs = source_soles_[side], &ours = soles_[side];
    const Vector3d& ankle = world_from_source_[source_->humanoid[leg.end]].translation;
    const double flat_excess = ours.flat_depth() - scale_ * theirs.flat_depth();
    const double excess = ours.Depth(world_) - scale_ * theirs.Depth(world_from_source_);
    leg.goal = scale_ * ankle;
    if (!is_same_)
      leg.goal.y() += std::lerp(flat_excess, excess, Smoothstep(kHeelDownM, kHeelUpM, ankle.y() - theirs.flat_depth()));
    heights[side] = leg.goal.y() - ours.Depth(world_);
    if (keeps_above_floor_ && heights[side] < 0) KeepAboveFloor(ours, leg);
    if (heights[side] > 0)
      leg.goal.y() -= rests[side] * heights[side] * Smoothstep(2 * kMostHoverM, kMostHoverM, heights[side] / scale_);

    Limb& arm = arms_[side];
    const Vector3d& wrist = world_from_source_[source_->humanoid[arm.end]].translation;
    arm.goal = scale_ * wrist;
    arm.hold = Smoothstep(kHandUpM, kHandDownM, std::abs(wrist.y()));
  }
  bearing_[0] = 1 / (1 + std::exp(std::clamp((heights[0] - heights[1]) / (scale_ * kBearingHeightM), -30.0, 30.0)));
  bearing_[1] = 1 - bearing_[0];
}

void Retargeter::KeepAboveFloor(const Sole& sole, Limb& leg) {
  const int foot = target_->humanoid[leg.end],
            toes = target_->humanoid[leg.end == Role::kLeftFoot ? Role::kLeftToes : Role::kRightToes];
  const bool has_mesh = !target_->feet[0].empty();
  if (has_mesh && toes != Humanoid::kAbsent) Level(toes, kMostToeBendRad, sole, leg.goal.y());
  const Eigen::Quaterniond unlevelled = pose_[foot].rotation;
  Level(foot, kMostLevellingRad, sole, leg.goal.y());
  const double lift = std::max(sole.Depth(world_) - leg.goal.y(), 0.0),
               trust = Smoothstep(2 * kMostLiftM, kMostLiftM, lift / scale_);
  leg.goal.y() += trust * lift;
  pose_[foot].rotation = unlevelled.slerp(trust, pose_[foot].rotation);
  ComputeWorldPoses(target_->skeleton, pose_, world_);
}

// Turns a joint towards lying flat until the sole has that depth. Past its least depth, more is of no use.
void Retargeter::Level(int joint, double most_rad, const Sole& sole, double depth) {
  constexpr int kSteps = 12;
  constexpr double kLeastLeverM = 0.03;
  const Eigen::Quaterniond start = pose_[joint].rotation;
  const Vector3d tilt =
      world_[joint].rotation.conjugate() * (world_[joint].rotation * Vector3d::UnitY()).cross(Vector3d::UnitY());
  const double tilt_rad = std::atan2(tilt.norm(), (world_[joint].rotation * Vector3d::UnitY()).y());
  // A foot that is upside down is in no stride.
  const Vector3d levelling = std::min({tilt_rad, most_rad, std::numbers::pi - tilt_rad}) * tilt.normalized();
  const auto depth_at = [&](double share) {
    pose_[joint].rotation = start * RotationBy(share * levelling);
    for (std::size_t below = joint; below < pose_.size(); ++below) {
      if (const int parent = target_->skeleton.joints[below].parent; parent >= joint || below == std::size_t(joint))
        world_[below] = world_[parent] * pose_[below];
    }
    return sole.Depth(world_);
  };
  double share = 0, reached = sole.Depth(world_);
  for (int step = 1; step <= kSteps && reached > depth; ++step) {
    const double next = depth_at(1.0 * step / kSteps);
    // The share grows with the gain, so that it has no step where another point becomes the lowest.
    const double full_gain = kLeastLeverM * levelling.norm() / kSteps;
    if (next >= reached) break;
    share += std::min((reached - std::max(next, depth)) / std::max(reached - next, full_gain), 1.0) / kSteps;
    reached = std::max(next, depth);
  }
  depth_at(share);
}

Vector3d Retargeter::Miss(const Limb& limb) const {
  return limb.hold * (limb.goal - world_[target_->humanoid[limb.end]].translation);
}

// Moves the whole body by what the limbs that carry it miss: the hands' if they are down and the feet are not.
void Retargeter::CarryHips() {
  const double feet_y = std::min(legs_[0].goal.y(), legs_[1].goal.y()) / scale_;
  const double hands = arms_[0].hold + arms_[1].hold;
  const double on_hands = std::clamp((feet_y - kHandUpM) / kHandUpM, 0.0, 1.0);
  pose_[0].translation +=
      (1 - on_hands * std::min(hands, 1.0)) * (bearing_[0] * Miss(legs_[0]) + bearing_[1] * Miss(legs_[1])) +
      on_hands / std::max(hands, 1.0) * (Miss(arms_[0]) + Miss(arms_[1]));
  ComputeWorldPoses(target_->skeleton, pose_, world_);
}

void Retargeter::Reach(std::span<const Limb> limbs) {
  for (const Limb& limb : limbs) limb.ik.MoveAnkle(Miss(limb), world_, pose_);
  ComputeWorldPoses(target_->skeleton, pose_, world_);
}

const Pose& Retargeter::Map(const Pose& pose, std::array<double, 2> rests) {
  ComputeWorldPoses(source_->skeleton, pose, world_from_source_);
  CopyRotations(pose);
  FindGoals(rests);
  // A nearly straight knee falls short rather than snap, and the hips make up for it.
  for (int round = 0; round < 2; ++round) {
    CarryHips();
    Reach(legs_);
  }
  CarryHips();
  Reach(arms_);
  return pose_;
}

}  // namespace driftless
