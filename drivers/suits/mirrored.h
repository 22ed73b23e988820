#pragma once

#include "motion/skeleton.h"

namespace driftless {

// Between Unity's left-handed axes, which VMC and Rokoko use, and ours, either way.
inline Rigid3d Mirrored(const Rigid3d& joint) {
  const auto& [q, p] = joint;
  return {{q.w(), q.x(), -q.y(), -q.z()}, {-p.x(), p.y(), p.z()}};
}

}  // namespace driftless
