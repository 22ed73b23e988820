#pragma once

#include "motion/skeleton.h"

namespace driftless {

// Goes a `share` of the way to `other`.
inline void BlendTowards(const Rigid3d& other, double share, Rigid3d& joint) {
  joint.rotation = joint.rotation.slerp(share, other.rotation);
  joint.translation += share * (other.translation - joint.translation);
}

inline void BlendTowards(const Pose& other, double share, Pose& pose) {
  for (std::size_t joint = 0; joint < pose.size(); ++joint) BlendTowards(other[joint], share, pose[joint]);
}

}  // namespace driftless
