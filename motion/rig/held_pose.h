// One skeleton for an actor whose joints come and go, as the fingers do with gloves.
#pragma once

#include "motion/rig/rig.h"

namespace driftless {

// `rig`, and after its own joints those below the role `under` that only `other` has, at `rig`'s size. A joint between
// two that `rig` has is left out, and all are if they would pass kMostRigJoints. With none to add, it is the same rig.
SharedRig WithJointsOf(const SharedRig& rig, const Rig& other, Role under = Role::kHips);

// A pose of one rig that is fed from others. A joint that they lack stays on its parent as it last was.
class HeldPose {
 public:
  explicit HeldPose(SharedRig rig) : rig_(std::move(rig)), pose_(ZeroPose(rig_->skeleton)) {}

  const SharedRig& rig() const { return rig_; }
  const Pose& pose() const { return pose_; }

  // The joints that both have get their place and rotation in the world.
  void Take(const SharedRig& source, const Pose& pose);
  // Goes on with another rig, whose joints keep the rotations that they had on this one.
  void MoveTo(SharedRig rig);

 private:
  SharedRig rig_, source_;
  std::vector<int> source_of_;
  Pose pose_;
};

}  // namespace driftless
