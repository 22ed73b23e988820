#pragma once

#include <vector>

#include "motion/humanoid.h"

namespace driftless {

// For each joint, the one that mirrors it: itself on the centre line, and -1 if there is none. Roles tell first, then
// names, then places in `rest`, which stands with its left at +X.
std::vector<int> PairJoints(const Skeleton& skeleton, const Humanoid& humanoid, const Pose& rest);

}  // namespace driftless
