#include "motion/edit/carrier.h"

namespace driftless {
namespace {

bool EverMoves(const Clip& clip, int joint) {
  constexpr double kRounding = 1e-6;  // In metres and radians.
  const Rigid3d first = clip.GetJoint(0, joint);
  for (int frame = 1; frame < clip.frame_count(); ++frame) {
    const Rigid3d now = clip.GetJoint(frame, joint);
    if ((now.translation - first.translation).norm() + now.rotation.angularDistance(first.rotation) > kRounding)
      return true;
  }
  return false;
}

}  // namespace

int CarrierOf(const SuitRecording& motion) {
  const std::vector<Joint>& joints = motion.clip.skeleton().joints;
  const int hips = motion.humanoid[Role::kHips];
  int carrier = joints[hips].channels.size() == 6 ? hips : 0;
  for (int above = joints[hips].parent; above >= 0; above = joints[above].parent) {
    if ((above == 0 || joints[above].channels.size() == 6) && EverMoves(motion.clip, above)) carrier = above;
  }
  return carrier;
}

void Carry(const Skeleton& skeleton, int carrier, const Rigid3d& move, Pose& pose) {
  const Rigid3d world_from_parent = WorldPose(skeleton, pose, skeleton.joints[carrier].parent);
  pose[carrier] = world_from_parent.Inverse() * move * world_from_parent * pose[carrier];
}

void Carry(int carrier, const Rigid3d& move, int frame, Clip& clip) {
  if (carrier == 0) clip.CompleteRootChannels();
  const Rigid3d world_from_parent = WorldPoseAt(clip, frame, clip.skeleton().joints[carrier].parent);
  clip.SetJoint(frame, carrier, world_from_parent.Inverse() * move * world_from_parent * clip.GetJoint(frame, carrier));
}

Rigid3d WorldPoseAt(const Clip& clip, int frame, int joint) {
  Rigid3d world_from_joint;
  for (; joint >= 0; joint = clip.skeleton().joints[joint].parent)
    world_from_joint = clip.GetJoint(frame, joint) * world_from_joint;
  return world_from_joint;
}

double TurnAboutVerticalRad(const Eigen::Quaterniond& rotation) {
  return TurnBetween(0, 2 * std::atan2(rotation.y(), rotation.w()));
}

}  // namespace driftless
