#pragma once

#include "motion/rig/rig.h"

namespace driftless {

// The rig of a stream whose bone lengths arrive only as the translations of its poses, which wobble. It stays the same
// until the lengths have plainly changed for good, as when the operator loads another actor.
class RigKeeper {
 public:
  static constexpr int kPosesToChange = 30;

  // `layout` gives the names and parents. Its end sites are scaled with the legs.
  explicit RigKeeper(Skeleton layout);

  // Throws InputError as MakeRig does.
  const SharedRig& RigFor(const Pose& pose);

  // The layout with the translations of `pose` as its offsets.
  Skeleton Measure(const Pose& pose) const;
  // Takes a measured skeleton that the sender has declared, at once, unless the rig already fits it. Throws likewise.
  void Declare(Skeleton skeleton);

 private:
  bool DiffersPlainly(const Pose& a, const Pose& b) const;

  Skeleton layout_;
  Humanoid humanoid_;
  SharedRig rig_;
  Pose rest_;      // Of the rig.
  Pose rival_;     // The mean of the latest poses, if they agree with each other and not with the rig,
  int votes_ = 0;  // and their number.
};

}  // namespace driftless
