#pragma once

#include "motion/rig/rig.h"

namespace driftless {

// The source's joint for each of the layout's, or -1. The layout is in a rig's T-pose, and has these roles. The two
// could swap places and the pairs would be the same.
std::vector<int> MatchJoints(const Rig& source, const Skeleton& layout, const Humanoid& humanoid);

}  // namespace driftless
