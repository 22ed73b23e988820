#pragma once

#include "motion/rig/rig.h"

namespace driftless {

// The rig of a stream whose bone lengths arrive only as the translations of its poses, which wobble. It stays the same
// until the lengths have plainly changed for good, as when the operator loads another actor.
class RigKeeper {
 public:
  // `layout` gives the names and parents. Its end sites are scaled with the legs.
  explicit RigKeeper(Skeleton layout);

  // Throws InputError as MakeRig does.
  const SharedRig& RigFor(const Pose& pose);

 private:
  Skeleton layout_;
  SharedRig rig_;
};

}  // namespace driftless
