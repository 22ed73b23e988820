#pragma once

#include <vector>

#include "base/finding.h"
#include "processing/actor_input.h"

namespace driftless {

// What was wrong with the suit's own data, and what was done about it.
std::vector<Finding> DescribeSuitFaults(const ActorInput& input);

}  // namespace driftless
