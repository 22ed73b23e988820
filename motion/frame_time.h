#pragma once

#include <optional>

#include "motion/clip.h"

namespace driftless {

// If the clip's frame time is that of a usual rate, rounded or cut to the digits that it has, gives it the true one and
// returns the one that it had. A frame time that is exact for a whole rate, as 0.008 is for 125 a second, stays.
std::optional<double> UnroundFrameTime(Clip& clip);

}  // namespace driftless
