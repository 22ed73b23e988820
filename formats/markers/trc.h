#pragma once

#include <iosfwd>

#include "motion/clip.h"
#include "motion/humanoid.h"

namespace driftless {

// The joint centres and end sites of a clip in metres with Y up, as OpenSim reads them: in millimetres, with Y up.
// `first_frame` becomes frame 1, at time 0. Throws InputError with a clause.
void WriteTrc(const Clip& clip, const Humanoid& humanoid, int first_frame, std::ostream& text);

}  // namespace driftless
