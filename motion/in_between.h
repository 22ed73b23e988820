#pragma once

#include "motion/skeleton.h"

namespace driftless {

struct KeyPose {
  double time_s = 0;
  Pose pose;
};

// The pose at a time between `from` and `to`, on a curve whose velocity has no step at either: a cubic spline for
// positions, and the same construction of spherical interpolations for rotations. Their neighbours give the velocities,
// and may be null.
void InBetween(const KeyPose* before, const KeyPose& from, const KeyPose& to, const KeyPose* after, double time_s,
               Pose& pose);

}  // namespace driftless
