#pragma once

#include "motion/rig/rig.h"

namespace driftless {

// Shows poses on a skeleton with other joints, as a protocol prescribes it. This is no retargeting: a joint that both
// skeletons have keeps its place and rotation in the world, fingers included. A joint that the source lacks lies along
// the source's bone, or else hangs from its parent at the layout's offset, scaled to the actor.
class RigMapper {
 public:
  // `layout` is a person in the T-pose of a Rig, with the hips as joint 0 and parents first.
  RigMapper(SharedRig source, const Skeleton& layout);

  const SharedRig& source() const { return source_; }
  // The layout's joints with the actor's offsets.
  const Skeleton& skeleton() const { return skeleton_; }
  // The source's joint that a joint of the layout shows, or -1.
  int SourceOf(int joint) const { return source_of_[joint]; }
  // The names of the source's joints that the layout has no place for.
  std::vector<std::string> Dropped() const;

  // Takes a pose of the source. Allocates nothing after the first call.
  void Map(const Pose& pose);
  // Of the last pose, for each joint of the layout.
  const std::vector<Rigid3d>& world_from_joint() const { return world_from_joint_; }
  const Pose& parent_from_joint() const { return parent_from_joint_; }

 private:
  SharedRig source_;
  Skeleton skeleton_;
  std::vector<int> source_of_;
  std::vector<Rigid3d> world_from_source_;
  std::vector<Rigid3d> world_from_joint_;
  Pose parent_from_joint_;
};

}  // namespace driftless
