#include "motion/edit/mirror.h"

#include <algorithm>

#include "motion/edit/carrier.h"
#include "motion/feet/foot_lock.h"
#include "motion/joint_pairs.h"
#include "motion/rig/rigged_clip.h"
#include "motion/survey.h"

namespace driftless {
namespace {

using Eigen::Matrix3d;
using Eigen::Vector3d;

Matrix3d AcrossX() { return Vector3d(-1, 1, 1).asDiagonal(); }

Pose TPoseOf(const SuitRecording& motion) {
  const RiggedClip rigged(motion);
  Pose pose;
  rigged.ToRecorded(ZeroPose(rigged.rig()->skeleton), pose);
  return pose;
}

class Reflector {
 public:
  explicit Reflector(const SuitRecording& motion) : skeleton_(motion.clip.skeleton()), rest_(TPoseOf(motion)) {
    using enum Role;
    const std::vector<Rigid3d> world = WorldPoses(skeleton_, rest_);
    partners_ = PairJoints(skeleton_, motion.humanoid, rest_);
    for (int joint = 0; joint < std::ssize(world); ++joint) {
      const int partner = partners_[joint] < 0 ? joint : partners_[joint];
      own_from_partner_.emplace_back(world[joint].rotation.conjugate() * AcrossX() * world[partner].rotation);
    }
    // Bones that rest differently must still point alike. Feet must be flat alike instead.
    const auto is_in_foot = [&](int joint) {
      return DescendsFrom(skeleton_, joint, motion.humanoid[kLeftFoot]) ||
             DescendsFrom(skeleton_, joint, motion.humanoid[kRightFoot]);
    };
    for (int joint = 0; joint < std::ssize(world); ++joint) {
      const int partner = partners_[joint], end = EndOf(joint);
      if (partner <= joint || end < 0 || partners_[end] < 0 || is_in_foot(end)) continue;
      const Vector3d theirs = world[partner].Inverse() * world[partners_[end]].translation;
      own_from_partner_[joint] =
          ShortestTurn(own_from_partner_[joint] * theirs, rest_[end].translation) * own_from_partner_[joint];
      own_from_partner_[partner] = own_from_partner_[joint].transpose();
    }
  }

  // A joint needs the channels that its partner has.
  Skeleton MirroredSkeleton() const {
    Skeleton mirrored = skeleton_;
    for (std::size_t joint = 0; joint < partners_.size(); ++joint) {
      if (partners_[joint] >= 0 &&
          skeleton_.joints[partners_[joint]].channels.size() > skeleton_.joints[joint].channels.size())
        CompleteChannels(mirrored.joints[joint]);
    }
    return mirrored;
  }

  // Of a pose in the world that is the joint's partner's.
  Rigid3d InWorld(const Rigid3d& pose, int joint) const {
    return {Eigen::Quaterniond(AcrossX() * pose.rotation * own_from_partner_[joint].transpose()),
            AcrossX() * pose.translation};
  }

  Pose Reflect(const Pose& pose) const {
    Pose mirrored = pose;
    mirrored[0] = InWorld(pose[0], 0);
    for (int joint = 1; joint < std::ssize(pose); ++joint) {
      const int partner = partners_[joint], parent = skeleton_.joints[joint].parent;
      if (partner < 0) continue;
      // Where one side has more joints than the other, a partner may hang from a joint that has none.
      Rigid3d moved = pose[partner], resting = rest_[partner];
      int above = skeleton_.joints[partner].parent;
      for (; partners_[above] < 0; above = skeleton_.joints[above].parent) {
        moved = pose[above] * moved;
        resting = rest_[above] * resting;
      }
      Rigid3d between;
      for (above = parent; partners_[above] < 0; above = skeleton_.joints[above].parent)
        between = pose[above] * between;
      const Matrix3d axes = between.rotation.conjugate() * own_from_partner_[above];
      mirrored[joint] = {Eigen::Quaterniond(axes * moved.rotation * own_from_partner_[joint].transpose()),
                         rest_[joint].translation + axes * (moved.translation - resting.translation)};
    }
    return mirrored;
  }

 private:
  // The furthest child, if the others lie on the way to it as twist joints do. Else -1.
  int EndOf(int joint) const {
    constexpr double kOnBoneM = 0.005;
    std::vector<int> children;
    for (int child = joint + 1; child < std::ssize(rest_); ++child) {
      if (skeleton_.joints[child].parent == joint && rest_[child].translation.norm() > kOnBoneM)
        children.push_back(child);
    }
    if (children.empty()) return -1;
    const int end = std::ranges::max(children, {}, [&](int child) { return rest_[child].translation.norm(); });
    const auto is_on_bone = [&](int child) {
      return rest_[child].translation.cross(rest_[end].translation.normalized()).norm() < kOnBoneM;
    };
    return std::ranges::all_of(children, is_on_bone) ? end : -1;
  }

  const Skeleton& skeleton_;
  Pose rest_;
  std::vector<int> partners_;
  std::vector<Matrix3d> own_from_partner_;  // Reflections, between the axes of two joints.
};

}  // namespace

Clip Mirror(const SuitRecording& motion) {
  const Reflector reflector(motion);
  const int hips = motion.humanoid[Role::kHips];
  Skeleton skeleton = reflector.MirroredSkeleton();
  const int carrier = skeleton.joints[hips].channels.size() == 6 ? hips : 0;
  CompleteChannels(skeleton.joints[carrier]);
  Clip mirrored = Clip::OfFrames(skeleton, motion.clip.frame_time_s(), motion.clip.frame_count());
  const BothSides<int> ankles = {motion.humanoid[Role::kLeftFoot], motion.humanoid[Role::kRightFoot]};
  BothSides<std::vector<Vector3d>> shifts;
  Pose was;
  for (int frame = 0; frame < mirrored.frame_count(); ++frame) {
    motion.clip.GetPose(frame, was);
    Pose pose = reflector.Reflect(was);
    Carry(skeleton, carrier,
          reflector.InWorld(WorldPose(skeleton, was, hips), hips) * WorldPose(skeleton, pose, hips).Inverse(), pose);
    mirrored.SetPose(frame, pose);
    for (const int side : {0, 1}) {
      shifts[side].emplace_back(AcrossX() * WorldPose(skeleton, was, ankles[1 - side]).translation -
                                WorldPoseAt(mirrored, frame, ankles[side]).translation);
    }
  }
  ShiftAnkles(shifts, motion, mirrored);
  return mirrored;
}

}  // namespace driftless
