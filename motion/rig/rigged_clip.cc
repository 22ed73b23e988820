#include "motion/rig/rigged_clip.h"

#include <algorithm>
#include <array>
#include <utility>

#include "motion/figure.h"
#include "motion/rig/same_body.h"

namespace driftless {
namespace {

// A bone this near to its place in the T-pose is taken to be built so. The shins of mocopi are 9 degrees off.
constexpr double kTPoseToleranceRad = ToRadians(12);

struct TPoseBone {
  Role from, to;
  Eigen::Vector3d direction;
};

std::array<TPoseBone, 8> TPoseBones() {
  using enum Role;
  const Eigen::Vector3d left = Eigen::Vector3d::UnitX();
  const Eigen::Vector3d down = -Eigen::Vector3d::UnitY();
  return {{{kLeftUpperArm, kLeftLowerArm, left},
           {kLeftLowerArm, kLeftHand, left},
           {kRightUpperArm, kRightLowerArm, -left},
           {kRightLowerArm, kRightHand, -left},
           {kLeftUpperLeg, kLeftLowerLeg, down},
           {kLeftLowerLeg, kLeftFoot, down},
           {kRightUpperLeg, kRightLowerLeg, down},
           {kRightLowerLeg, kRightFoot, down}}};
}

// Turns a standing figure into the T-pose, and counts the bones that it had to turn.
int TurnToTPose(const SuitRecording& recording, double heading_tolerance_rad, Pose& pose) {
  using enum Role;
  const Skeleton& skeleton = recording.clip.skeleton();
  const Figure figure(skeleton, recording.humanoid, pose);
  const Eigen::Vector3d across =
      figure[kLeftUpperLeg] - figure[kRightUpperLeg] + figure[kLeftUpperArm] - figure[kRightUpperArm];
  const double turn_rad = std::atan2(across.z(), across.x());
  if (std::abs(turn_rad) > heading_tolerance_rad) pose[0].rotation = HeadingRotation(turn_rad) * pose[0].rotation;

  int turned = 0;
  for (const TPoseBone& bone : TPoseBones()) {
    const std::vector<Rigid3d> world = WorldPoses(skeleton, pose);
    const int joint = recording.humanoid[bone.from];
    const Eigen::Vector3d along =
        (world[recording.humanoid[bone.to]].translation - world[joint].translation).normalized();
    const Eigen::Vector3d axis = along.cross(bone.direction);
    const double angle_rad = std::atan2(axis.norm(), along.dot(bone.direction));
    if (angle_rad <= kTPoseToleranceRad) continue;
    const Eigen::Vector3d unit_axis = axis.isZero() ? Eigen::Vector3d::UnitZ() : axis.normalized();
    pose[joint].rotation *= RotationBy(world[joint].rotation.conjugate() * (angle_rad * unit_axis));
    ++turned;
  }
  return turned;
}

// The zero pose is preferred where it is a T-pose, since the file's rotations are then the rig's.
Pose FindTPose(const SuitRecording& recording) {
  Pose pose = recording.standing_pose;
  for (Rigid3d& joint : pose) joint.rotation.setIdentity();
  if (Figure(recording.clip.skeleton(), recording.humanoid, pose).Stands(Eigen::Vector3d::UnitY()) &&
      TurnToTPose(recording, kTPoseToleranceRad, pose) == 0) {
    return pose;
  }
  pose = recording.standing_pose;
  TurnToTPose(recording, 0, pose);
  return pose;
}

}  // namespace

RiggedClip::RiggedClip(const SuitRecording& recording) : recording_(recording) {
  const Skeleton& recorded = recording.clip.skeleton();
  const std::vector<Rigid3d> world = WorldPoses(recorded, FindTPose(recording));
  const int hips = recording.humanoid[Role::kHips];
  Skeleton skeleton;
  std::vector<int> rig_joints(recorded.joints.size(), -1);
  for (int index = hips; index < std::ssize(recorded.joints); ++index) {
    if (index != hips && !DescendsFrom(recorded, index, hips)) continue;
    rig_joints[index] = static_cast<int>(skeleton.joints.size());
    recorded_joints_.push_back(index);
    rig_from_recorded_.push_back(world[index].rotation);
    Joint& joint = skeleton.joints.emplace_back(recorded.joints[index]);
    if (joint.end_site) joint.end_site = world[index].rotation * *joint.end_site;
    if (index != hips) joint.offset = world[index].translation - world[joint.parent].translation;
    joint.parent = index == hips ? -1 : rig_joints[joint.parent];
  }
  Humanoid humanoid = recording.humanoid;
  for (int& joint : humanoid.joints) {
    if (joint != Humanoid::kAbsent) joint = rig_joints[joint];
  }
  rig_ = MakeRig(std::move(skeleton), humanoid);
}

RiggedClip::RiggedClip(const SuitRecording& recording, const Rig& like) : RiggedClip(recording) {
  const std::optional<std::vector<RestChange>> changes = RestOfSameBody(*rig_, like);
  if (!changes) return;
  Skeleton skeleton = rig_->skeleton;
  for (std::size_t index = 0; index < changes->size(); ++index) {
    const auto& [turn, offset, end_site] = (*changes)[index];
    Joint& joint = skeleton.joints[index];
    joint.offset = offset;
    joint.end_site = end_site;
    rig_from_recorded_[index] = turn * rig_from_recorded_[index];
  }
  rig_ = MakeRig(std::move(skeleton), rig_->humanoid);
}

void RiggedClip::GetPose(int frame, Pose& pose) const {
  const Clip& clip = recording_.clip;
  pose.resize(recorded_joints_.size());
  for (std::size_t joint = 0; joint < pose.size(); ++joint) {
    pose[joint] = clip.GetJoint(frame, recorded_joints_[joint]) * Rigid3d{rig_from_recorded_[joint].conjugate()};
    if (joint > 0) pose[joint] = Rigid3d{rig_from_recorded_[rig_->skeleton.joints[joint].parent]} * pose[joint];
  }
  const std::vector<Joint>& recorded = clip.skeleton().joints;
  for (int above = recorded[recorded_joints_[0]].parent; above >= 0; above = recorded[above].parent) {
    pose[0] = clip.GetJoint(frame, above) * pose[0];
  }
}

void RiggedClip::ToRecorded(const Pose& pose, Pose& recorded) const {
  const Skeleton& skeleton = recording_.clip.skeleton();
  recorded = recording_.standing_pose;
  for (std::size_t joint = 1; joint < pose.size(); ++joint) {
    recorded[recorded_joints_[joint]] = Rigid3d{rig_from_recorded_[rig_->skeleton.joints[joint].parent].conjugate()} *
                                        pose[joint] * Rigid3d{rig_from_recorded_[joint]};
  }
  const int hips = recorded_joints_[0];
  const int carrier = skeleton.joints[hips].channels.size() == 6 ? hips : 0;
  const Rigid3d move = pose[0] * Rigid3d{rig_from_recorded_[0]} * WorldPose(skeleton, recorded, hips).Inverse();
  recorded[carrier] = WorldPose(skeleton, recorded, skeleton.joints[carrier].parent).Inverse() * move *
                      WorldPose(skeleton, recorded, carrier);
}

}  // namespace driftless
