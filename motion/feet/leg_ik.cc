#include "motion/feet/leg_ik.h"

#include <algorithm>
#include <cmath>
#include <vector>

namespace driftless {
namespace {

using Eigen::Quaterniond;
using Eigen::Vector3d;

// A straight leg needs an infinitely fast knee to change its length, so no knee is taken to be straighter than this.
constexpr double kLeastBendRad = 0.15;
constexpr double kMostShiftM = 0.12;
constexpr double kMostKneeChangeRad = 0.35;

std::vector<int> RotationAxes(const Joint& joint) {
  std::vector<int> axes;
  for (const Channel channel : joint.channels) {
    if (IsRotation(channel)) axes.push_back(AxisOf(channel));
  }
  return axes;
}

// Keeps a small value, and takes a large one smoothly towards `limit`.
double Saturate(double value, double limit) {
  return limit > 0 ? value / std::pow(1 + std::pow(value / limit, 4), 0.25) : 0;
}

// How much further to bend about `hinge` for the ankle to be `reach_m` from the hip.
double KneeChange(const Vector3d& thigh, const Vector3d& shin, const Vector3d& hinge, double reach_m) {
  const double cosine_part = thigh.dot(shin) - thigh.dot(hinge) * shin.dot(hinge);
  const double sine_part = hinge.dot(thigh.cross(shin));
  const double lever = std::hypot(cosine_part, sine_part);
  if (hinge.isZero() || lever < 1e-6) return 0;
  const double bend_rad = std::abs(std::atan2(sine_part, cosine_part));
  const double eased_rad = std::hypot(bend_rad, kLeastBendRad * std::cos(bend_rad / 2));
  // The squared reach is a constant + 2 lever cos(bend), so what a knee has folded away is 1 - cos(bend).
  const double folded = 1 - std::cos(eased_rad);
  const double more = ((thigh + shin).squaredNorm() - reach_m * reach_m) / (2 * lever);
  const double spare = sine_part > 0 ? 1 - std::cos(bend_rad) : 0;
  const double wanted = folded + (more > 0 ? more : Saturate(more, spare));
  return Saturate(std::acos(std::clamp(1 - wanted, -1.0, 1.0)) - eased_rad, kMostKneeChangeRad);
}

// Turns a joint, with all that hangs on it, by a rotation in the world's axes.
void Turn(const Quaterniond& turn, const Rigid3d& world_from_joint, Rigid3d& parent_from_joint) {
  parent_from_joint.rotation *= world_from_joint.rotation.conjugate() * turn * world_from_joint.rotation;
  parent_from_joint.rotation.normalize();
}

}  // namespace

LegIk::LegIk(const SuitRecording& suit, Role upper_leg, Role lower_leg, Role foot, const std::optional<Vector3d>& hinge)
    : hip_(suit.humanoid[upper_leg]), knee_(suit.humanoid[lower_leg]), ankle_(suit.humanoid[foot]) {
  const Skeleton& skeleton = suit.clip.skeleton();
  can_turn_ = RotationAxes(skeleton.joints[hip_]).size() == 3 && RotationAxes(skeleton.joints[ankle_]).size() == 3;

  const std::vector<Rigid3d> standing = WorldPoses(skeleton, suit.standing_pose);
  const Vector3d leftwards = standing[suit.humanoid[Role::kLeftUpperLeg]].translation -
                             standing[suit.humanoid[Role::kRightUpperLeg]].translation;
  const Vector3d thigh = standing[knee_].translation - standing[hip_].translation;
  const Vector3d across = thigh.cross(hinge.value_or(leftwards)).cross(thigh).normalized();
  hinge_joint_ = skeleton.joints[knee_].parent;
  hinge_ = standing[hinge_joint_].rotation.conjugate() * across;

  const std::vector<int> axes = RotationAxes(skeleton.joints[knee_]);
  if (axes.size() == 3) return;
  hinge_.setZero();
  if (axes.empty()) return;
  // With fewer channels, only the outermost axis and the innermost can take a turn exactly.
  for (const auto& [joint, axis] : {std::pair(hinge_joint_, axes.front()), {knee_, axes.back()}}) {
    const double alignment = (standing[joint].rotation.conjugate() * across)[axis];
    if (std::abs(alignment) < 0.7) continue;
    hinge_joint_ = joint;
    hinge_ = std::copysign(1, alignment) * Vector3d::Unit(axis);
  }
}

void LegIk::MoveAnkle(const Vector3d& shift, std::span<const Rigid3d> world_from_joint, Pose& pose) const {
  if (!can_turn_) return;
  const Vector3d thigh = world_from_joint[knee_].translation - world_from_joint[hip_].translation;
  const Vector3d shin = world_from_joint[ankle_].translation - world_from_joint[knee_].translation;
  const Vector3d hinge = world_from_joint[hinge_joint_].rotation * hinge_;
  const Vector3d target = thigh + shin + Saturate(shift.norm(), kMostShiftM) * shift.normalized();

  const Quaterniond bend = RotationBy(KneeChange(thigh, shin, hinge, target.norm()) * hinge);
  const Vector3d leg = thigh + bend * shin;
  // The half-way quaternion. The two directions are never far apart.
  const Vector3d axis = leg.cross(target);
  const Quaterniond swing =
      Quaterniond(leg.norm() * target.norm() + leg.dot(target) + 1e-12, axis.x(), axis.y(), axis.z()).normalized();
  Turn(swing, world_from_joint[hip_], pose[hip_]);
  Turn(bend, world_from_joint[knee_], pose[knee_]);
  Turn((swing * bend).conjugate(), world_from_joint[ankle_], pose[ankle_]);
}

std::array<LegIk, 2> BothLegs(const SuitRecording& suit) {
  using enum Role;
  return {LegIk(suit, kLeftUpperLeg, kLeftLowerLeg, kLeftFoot),
          LegIk(suit, kRightUpperLeg, kRightLowerLeg, kRightFoot)};
}

}  // namespace driftless
