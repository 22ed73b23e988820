#include "motion/rig/rig_keeper.h"

#include <algorithm>
#include <utility>

#include "motion/joint_names.h"

namespace driftless {

RigKeeper::RigKeeper(Skeleton layout) : layout_(std::move(layout)), humanoid_(RecognizeRoles(layout_)) {}

const SharedRig& RigKeeper::RigFor(const Pose& pose) {
  if (!rig_) Declare(Measure(pose));
  if (!DiffersPlainly(pose, rest_)) {
    votes_ = 0;
    return rig_;
  }
  if (votes_ == 0 || DiffersPlainly(pose, rival_)) {
    rival_ = pose;
    votes_ = 0;
  }
  ++votes_;
  for (std::size_t joint = 0; joint < pose.size(); ++joint) {
    rival_[joint].translation += (pose[joint].translation - rival_[joint].translation) / votes_;
  }
  if (votes_ == kPosesToChange) Declare(Measure(rival_));
  return rig_;
}

Skeleton RigKeeper::Measure(const Pose& pose) const {
  Skeleton skeleton = layout_;
  for (std::size_t joint = 1; joint < pose.size(); ++joint) skeleton.joints[joint].offset = pose[joint].translation;
  if (!MissingRoles(humanoid_).empty()) return skeleton;  // For MakeRig to refuse.
  const double layout_leg_m = RestLegLength(layout_, humanoid_);
  const double scale = layout_leg_m > 0 ? RestLegLength(skeleton, humanoid_) / layout_leg_m : 1;
  for (Joint& joint : skeleton.joints) {
    if (joint.end_site) *joint.end_site *= scale;
  }
  return skeleton;
}

void RigKeeper::Declare(Skeleton skeleton) {
  votes_ = 0;
  Pose rest = ZeroPose(skeleton);
  if (rig_ && !DiffersPlainly(rest, rest_)) return;
  rig_ = MakeRig(std::move(skeleton));
  rest_ = std::move(rest);
}

// A suit stretches single bones by up to 4 cm to keep a foot planted. Another actor differs by less, but in most bones.
bool RigKeeper::DiffersPlainly(const Pose& a, const Pose& b) const {
  using enum Role;
  constexpr double kMostStretchM = 0.08;
  constexpr double kMostShare = 0.02;
  constexpr int kMostStretchedBones = 4;
  constexpr std::array kLimbEnds = {kLeftLowerArm, kLeftHand, kRightLowerArm, kRightHand,
                                    kLeftLowerLeg, kLeftFoot, kRightLowerLeg, kRightFoot};
  const auto stretch_m = [&](int joint) { return std::abs(a[joint].translation.norm() - b[joint].translation.norm()); };
  for (int joint = 1; joint < std::ssize(a); ++joint) {
    if (stretch_m(joint) > kMostStretchM) return true;
  }
  return std::ranges::count_if(kLimbEnds, [&](Role role) {
           return stretch_m(humanoid_[role]) > kMostShare * b[humanoid_[role]].translation.norm();
         }) > kMostStretchedBones;
}

}  // namespace driftless
