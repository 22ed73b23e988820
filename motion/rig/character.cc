#include "motion/rig/character.h"

#include <algorithm>

namespace driftless {

Character CharacterOf(const SuitRecording& recording) {
  Character character{{recording.clip.Slice(0, 0), recording.humanoid, recording.first_motion_frame,
                       recording.standing_pose, recording.height_m}};
  if (recording.clip.skeleton().joints[recording.humanoid[Role::kHips]].channels.size() < 6)
    character.recording.clip.CompleteRootChannels();
  return character;
}

SharedRig PersonSizedRigOf(const Character& character) {
  const RiggedClip rigged(character.recording);
  Rig rig = *rigged.rig();
  if (character.feet[0].empty() || character.feet[1].empty()) return rigged.rig();

  const Skeleton& recorded = character.recording.clip.skeleton();
  Pose t_pose;
  rigged.ToRecorded(ZeroPose(rig.skeleton), t_pose);
  const std::vector<Rigid3d> theirs = WorldPoses(recorded, t_pose),
                             ours = WorldPoses(rig.skeleton, ZeroPose(rig.skeleton));
  // The rig has the hips and what hangs from them, in the same order. What a joint above them moves follows the hips.
  std::vector<int> rig_joints(recorded.joints.size());
  for (int joint = 0, count = 0; joint < std::ssize(rig_joints); ++joint) {
    if (DescendsFrom(recorded, joint, character.recording.humanoid[Role::kHips])) rig_joints[joint] = ++count;
  }
  double lowest = HUGE_VAL;
  rig.feet = character.feet;
  for (std::vector<SkinPoint>& foot : rig.feet) {
    for (SkinPoint& point : foot) {
      double y = 0;
      for (auto& [joint, weight, in_joint] : point.shares) {
        const Eigen::Vector3d place = theirs[joint] * in_joint;
        joint = rig_joints[joint];
        in_joint = place - ours[joint].translation;
        y += weight * place.y();
      }
      lowest = std::min(lowest, y);
    }
  }
  rig.skeleton.joints[0].offset.y() -= lowest;
  rig.height_m -= lowest;
  return std::make_shared<const Rig>(std::move(rig));
}

SharedRig RigOf(const Character& character) {
  Rig rig = *PersonSizedRigOf(character);
  Clip scaled(rig.skeleton, 1, {});
  scaled.ScaleLengths(character.size);
  rig.skeleton = scaled.skeleton();
  rig.height_m *= character.size;
  for (std::vector<SkinPoint>& foot : rig.feet) {
    for (SkinPoint& point : foot) {
      for (SkinPoint::Share& share : point.shares) share.in_joint *= character.size;
    }
  }
  return std::make_shared<const Rig>(std::move(rig));
}

}  // namespace driftless
