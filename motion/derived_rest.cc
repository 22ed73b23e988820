#include "motion/derived_rest.h"

#include <algorithm>
#include <cmath>

#include "motion/survey.h"
#include "motion/usual_pose.h"

namespace driftless {
namespace {

using Eigen::Quaterniond;
using Eigen::Vector3d;

// Riggers lay a joint's axes along its hinge and along the body's, so one that is near a measured direction is meant.
Vector3d Snapped(const Vector3d& direction, double tolerance_deg) {
  const Vector3d unit = direction.normalized(), axis = NearestAxis(unit);
  return unit.dot(axis) > std::cos(ToRadians(tolerance_deg)) ? axis : unit;
}

bool IsAlongAnAxis(const Vector3d& direction) { return direction.normalized().cwiseAbs().maxCoeff() > 0.9999; }

Vector3d SquareTo(const Vector3d& axis, const Vector3d& vector) {
  return vector - vector.dot(axis.normalized()) * axis.normalized();
}

// Turns the joints of the mean pose into place, parents first. Directions are in a joint's own axes, but for goals.
class RestBuilder {
 public:
  RestBuilder(const Clip& clip, const Humanoid& humanoid, int first_frame)
      : skeleton_(clip.skeleton()), humanoid_(humanoid), usual_(clip, humanoid, first_frame), pose_(usual_.Mean()) {}

  Pose Build() && {
    using enum Role;
    StandTrunk();
    EvenOut(ParentOf(humanoid_[kLeftUpperArm]), kLeftUpperArm, ParentOf(humanoid_[kRightUpperArm]), kRightUpperArm);
    StretchLimb(kLeftUpperArm, Vector3d::UnitX(), Vector3d::UnitZ());
    StretchLimb(kRightUpperArm, -Vector3d::UnitX(), Vector3d::UnitZ());
    OpenHand(humanoid_[kLeftHand], Vector3d::UnitX());
    OpenHand(humanoid_[kRightHand], -Vector3d::UnitX());
    for (const Role thigh : {kLeftUpperLeg, kRightUpperLeg}) StretchLimb(thigh, -Vector3d::UnitY(), -Vector3d::UnitZ());
    for (const Role foot : {kLeftFoot, kRightFoot}) FlattenFoot(foot);
    EvenOut(humanoid_[kLeftFoot], kLeftToes, humanoid_[kRightFoot], kRightToes);
    FlattenToes(kLeftFoot, kLeftToes);
    FlattenToes(kRightFoot, kRightToes);
    return std::move(pose_);
  }

 private:
  int ParentOf(int joint) const { return skeleton_.joints[joint].parent; }
  Rigid3d World(int joint) const { return WorldPose(skeleton_, pose_, joint); }
  Vector3d InJoint(int joint, const Vector3d& goal) const { return World(joint).rotation.conjugate() * goal; }
  Vector3d Bone(int joint, int end) const { return World(joint).Inverse() * World(end).translation; }
  void SetWorld(int joint, const Quaterniond& rotation) {
    pose_[joint].rotation = (World(ParentOf(joint)).rotation.conjugate() * rotation).normalized();
  }

  // Towards the furthest children or the end site, and else on from the parent.
  Vector3d BoneOf(int joint) const {
    Vector3d sum = skeleton_.joints[joint].end_site.value_or(Vector3d::Zero());
    for (int child = joint + 1; child < std::ssize(pose_); ++child) {
      if (ParentOf(child) == joint) sum += pose_[child].translation.squaredNorm() * pose_[child].translation * 1e4;
    }
    return sum.isZero(1e-4) ? Snapped(pose_[joint].rotation.conjugate() * pose_[joint].translation, 45) : sum;
  }

  // From the right limb to the left, if both branch off at this joint.
  Vector3d AcrossChildren(int joint, Role left, Role right) const {
    int ours = humanoid_[left], theirs = humanoid_[right];
    while (ours >= 0 && ParentOf(ours) != joint) ours = ParentOf(ours);
    while (theirs >= 0 && ParentOf(theirs) != joint) theirs = ParentOf(theirs);
    return ours < 0 || theirs < 0 ? Vector3d::Zero() : Vector3d(pose_[ours].translation - pose_[theirs].translation);
  }

  void SetUpright(int joint, const Vector3d& left, const Vector3d& up, double tolerance_deg) {
    const Vector3d snapped = Snapped(SquareTo(left, up), IsAlongAnAxis(left) ? tolerance_deg : 0);
    SetWorld(joint, RotationFromAxes(left, Vector3d::UnitX(), snapped, Vector3d::UnitY()));
  }

  // Axes that were laid along a bone by the shortest turn from the world's leave `left` askew by the bone's own slope.
  bool UndoAiming(int joint, const Vector3d& bone, const Vector3d& left, const Quaterniond& joint_from_trunk) {
    constexpr double kToleranceRad = ToRadians(20);
    if (IsAlongAnAxis(left) || !IsAlongAnAxis(bone) || NearestAxis(bone).x() == 0) return false;
    const Quaterniond aimed = ShortestTurn(bone, -NearestAxis(bone).x() * left);
    if (aimed.angularDistance(joint_from_trunk.conjugate()) > kToleranceRad) return false;
    SetWorld(joint, aimed);
    return true;
  }

  void StandTrunk() {
    using enum Role;
    constexpr double kLeastApartM = 0.02;
    const int hips = humanoid_[kHips], head = humanoid_[kHead];
    const bool is_squared = IsAlongAnAxis(AcrossChildren(hips, kLeftUpperLeg, kRightUpperLeg));
    std::vector<int> trunk;
    for (int joint = head; joint != ParentOf(hips); joint = ParentOf(joint)) trunk.insert(trunk.begin(), joint);
    for (auto joint = trunk.begin(); joint != trunk.end(); ++joint) {
      const Quaterniond joint_from_trunk = usual_.InTrunk(*joint).conjugate();
      const Vector3d bone = *joint == head ? Vector3d::Zero() : pose_[joint[1]].translation;
      Vector3d left =
          AcrossChildren(*joint, kLeftUpperLeg, kRightUpperLeg) + AcrossChildren(*joint, kLeftUpperArm, kRightUpperArm);
      if (left.norm() >= kLeastApartM && UndoAiming(*joint, bone, left, joint_from_trunk)) continue;
      if (left.norm() < kLeastApartM)
        left = Snapped(SquareTo(bone, joint_from_trunk * Vector3d::UnitX()), is_squared || *joint == head ? 35 : 6);
      // An axis that only follows the bone says little of where up is.
      SetUpright(*joint, left, joint_from_trunk * Vector3d::UnitY(),
                 *joint == head        ? 30
                 : IsAlongAnAxis(bone) ? 0
                                       : 20);
    }
  }

  // Makes two bones each other's mirror image.
  void EvenOut(int left, Role left_end, int right, Role right_end) {
    if (left == right || !humanoid_.Has(left_end) || !humanoid_.Has(right_end)) return;
    const auto along = [&](int joint, Role end) {
      return (World(joint).rotation * Bone(joint, humanoid_[end])).eval();
    };
    const Vector3d mirror(-1, 1, 1), ours = along(left, left_end), theirs = along(right, right_end);
    const Vector3d mean = ours + theirs.cwiseProduct(mirror);
    SetWorld(left, ShortestTurn(ours, mean) * World(left).rotation);
    SetWorld(right, ShortestTurn(theirs, mean.cwiseProduct(mirror)) * World(right).rotation);
  }

  // Knees and elbows are hinges, so the way they bend tells the upper bone's twist. If they hardly do, its usual one
  // does.
  void StretchLimb(Role upper, const Vector3d& goal, const Vector3d& bend_goal) {
    constexpr double kUsualTwistWeight = 0.6;
    const auto joint_at = [&](int steps) { return humanoid_[static_cast<Role>(static_cast<int>(upper) + steps)]; };
    const int joint = joint_at(0);
    const Vector3d bone = Bone(joint, joint_at(1));
    SetWorld(joint, ShortestTurn(World(joint).rotation * bone, goal) * World(joint).rotation);
    const Vector3d bend = SquareTo(bone, usual_.Bend(upper) + kUsualTwistWeight * InJoint(joint, bend_goal));
    SetWorld(joint, RotationFromAxes(bone, goal, Snapped(bend, IsAlongAnAxis(bone) ? 45 : 0), bend_goal));
    Extend(joint_at(1), Bone(joint_at(1), joint_at(2)), goal);
  }

  // Points a bone without a twist against its parent, unless their axes plainly differ.
  void Extend(int joint, const Vector3d& bone, const Vector3d& goal) {
    constexpr double kMostUsualTwistRad = ToRadians(60);
    const auto aimed = [&](const Quaterniond& rotation) { return ShortestTurn(rotation * bone, goal) * rotation; };
    const Quaterniond usual = aimed(World(joint).rotation), parent = World(ParentOf(joint)).rotation;
    if ((parent * bone).dot(goal) > 0 && usual.angularDistance(aimed(parent)) < kMostUsualTwistRad) {
      SetWorld(joint, aimed(parent));
    } else {
      const Vector3d side = goal.unitOrthogonal();
      SetWorld(joint,
               RotationFromAxes(bone, goal, Snapped(usual.conjugate() * side, IsAlongAnAxis(bone) ? 20 : 0), side));
    }
  }

  // Fingers lie straight and level. A thumb starts out as it usually does.
  void OpenHand(int hand, const Vector3d& goal) {
    constexpr double kLeastThumbSine = 0.4;
    Extend(hand, Snapped(BoneOf(hand), 25), goal);
    for (int joint = hand + 1; joint < std::ssize(pose_); ++joint) {
      if (!DescendsFrom(skeleton_, joint, hand)) continue;
      const Vector3d bone = BoneOf(joint), usual = (World(joint).rotation * bone).normalized();
      if (ParentOf(joint) != hand) {
        Extend(joint, bone, World(ParentOf(joint)).rotation * pose_[joint].translation.normalized());
      } else if (usual.z() < kLeastThumbSine) {
        Extend(joint, bone, goal);
      }
    }
  }

  void FlattenFoot(Role foot) {
    constexpr double kUsualSlopeRad = ToRadians(25);
    const int joint = humanoid_[foot];
    const Vector3d bone = InJoint(joint, AlongFoot(skeleton_, humanoid_, WorldPoses(skeleton_, pose_), foot));
    const Vector3d usual_left = InJoint(joint, Vector3d::UnitX());
    const bool has_length = bone.norm() > 0.02;
    const Vector3d guess = has_length ? RotationBy(-kUsualSlopeRad * SquareTo(bone, usual_left).normalized()) *
                                            bone.cross(usual_left).normalized()
                                      : InJoint(joint, Vector3d::UnitY());
    const Vector3d up = usual_.UpWhenFlat(foot, joint, guess);
    // A foot that points nearly down shows no heading.
    const Vector3d left = has_length && up.cross(bone).norm() > bone.norm() / 2 ? up.cross(bone) : usual_left;
    SetUpright(joint, Snapped(left, 12), up, IsAlongAnAxis(bone) ? 0 : 8);
  }

  void FlattenToes(Role foot, Role toes) {
    if (!humanoid_.Has(toes)) return;
    const int joint = humanoid_[toes];
    SetUpright(joint, Snapped(InJoint(joint, Vector3d::UnitX()), 12),
               usual_.UpWhenFlat(foot, joint, InJoint(joint, Vector3d::UnitY())), 10);
  }

  const Skeleton& skeleton_;
  Humanoid humanoid_;
  UsualPose usual_;
  Pose pose_;
};

}  // namespace

Pose DeriveRestPose(const Clip& clip, const Humanoid& humanoid, int first_frame) {
  return RestBuilder(clip, humanoid, first_frame).Build();
}

}  // namespace driftless
