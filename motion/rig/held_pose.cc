#include "motion/rig/held_pose.h"

#include <utility>

#include "base/error.h"
#include "motion/rig/joint_matcher.h"

namespace driftless {

SharedRig WithJointsOf(const SharedRig& rig, const Rig& other, Role under) {
  const std::vector<Joint>& theirs = other.skeleton.joints;
  std::vector<int> own_of = MatchJoints(*rig, other.skeleton, other.humanoid);
  std::vector<bool> leads_to_own(theirs.size());
  for (std::size_t joint = theirs.size() - 1; joint > 0; --joint) {
    if (own_of[joint] >= 0 || leads_to_own[joint]) leads_to_own[theirs[joint].parent] = true;
  }
  const double scale = rig->height_m / other.height_m;
  Skeleton skeleton = rig->skeleton;
  for (int index = 1; index < std::ssize(theirs); ++index) {
    if (own_of[index] >= 0 || leads_to_own[index] || !DescendsFrom(other.skeleton, index, other.humanoid[under]))
      continue;
    Joint joint = theirs[index];
    for (; own_of[joint.parent] < 0; joint.parent = theirs[joint.parent].parent)
      joint.offset += theirs[joint.parent].offset;
    joint.parent = own_of[joint.parent];
    joint.offset *= scale;
    if (joint.end_site) *joint.end_site *= scale;
    // The crown and the soles are measured by theirs.
    for (const Role hand : {Role::kLeftHand, Role::kRightHand}) {
      if (joint.parent == rig->humanoid[hand]) skeleton.joints[joint.parent].end_site.reset();
    }
    own_of[index] = static_cast<int>(skeleton.joints.size());
    skeleton.joints.push_back(std::move(joint));
  }
  if (skeleton.joints.size() == rig->skeleton.joints.size()) return rig;
  try {
    return MakeRig(std::move(skeleton), rig->humanoid);
  } catch (const InputError&) {  // Too many joints, or ones that make it no person.
    return rig;
  }
}

void HeldPose::Take(const SharedRig& source, const Pose& pose) {
  if (source == rig_) {
    pose_ = pose;
    return;
  }
  if (std::exchange(source_, source) != source) source_of_ = MatchJoints(*source, rig_->skeleton, rig_->humanoid);
  pose_[0] = pose[0];
  for (std::size_t joint = 1; joint < pose_.size(); ++joint) {
    const int theirs = source_of_[joint], parent = rig_->skeleton.joints[joint].parent;
    if (theirs < 0) continue;
    pose_[joint] = source_of_[parent] == source->skeleton.joints[theirs].parent
                       ? pose[theirs]
                       : WorldPose(rig_->skeleton, pose_, parent).Inverse() * WorldPose(source->skeleton, pose, theirs);
  }
}

void HeldPose::MoveTo(SharedRig rig) {
  if (rig == rig_) return;
  HeldPose moved(std::move(rig));
  const std::vector<int> old_of = MatchJoints(*rig_, moved.rig_->skeleton, moved.rig_->humanoid);
  for (std::size_t joint = 0; joint < old_of.size(); ++joint) {
    if (old_of[joint] >= 0) moved.pose_[joint].rotation = pose_[old_of[joint]].rotation;
  }
  *this = std::move(moved);
}

}  // namespace driftless
