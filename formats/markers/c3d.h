#pragma once

#include <iosfwd>

#include "motion/clip.h"
#include "motion/humanoid.h"

namespace driftless {

// The joint centres and end sites of a clip in metres with Y up, as floating-point C3D: in millimetres, with Y up.
// `first_frame` becomes frame 1. Throws InputError with a clause.
void WriteC3d(const Clip& clip, const Humanoid& humanoid, int first_frame, std::ostream& bytes);

}  // namespace driftless
