#include "motion/skeleton.h"

namespace driftless {

Pose ZeroPose(const Skeleton& skeleton) {
  Pose pose(skeleton.joints.size());
  for (std::size_t joint = 0; joint < pose.size(); ++joint) pose[joint].translation = skeleton.joints[joint].offset;
  return pose;
}

void ComputeWorldPoses(const Skeleton& skeleton, std::span<const Rigid3d> parent_from_joint,
                       std::span<Rigid3d> world_from_joint) {
  for (std::size_t joint = 0; joint < skeleton.joints.size(); ++joint) {
    const int parent = skeleton.joints[joint].parent;
    world_from_joint[joint] =
        parent < 0 ? parent_from_joint[joint] : world_from_joint[parent] * parent_from_joint[joint];
  }
}

Pose WorldPoses(const Skeleton& skeleton, const Pose& parent_from_joint) {
  Pose world_from_joint(parent_from_joint.size());
  ComputeWorldPoses(skeleton, parent_from_joint, world_from_joint);
  return world_from_joint;
}

bool DescendsFrom(const Skeleton& skeleton, int joint, int ancestor) {
  if (joint == ancestor) return false;
  while (joint > ancestor) joint = skeleton.joints[joint].parent;
  return joint == ancestor;
}

}  // namespace driftless
