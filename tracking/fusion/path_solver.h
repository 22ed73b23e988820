#pragma once

#include <span>
#include <vector>

#include "tracking/fusion/root_filter.h"

namespace driftless {

// Places every sample from the whole take, past and future: RootFilter's model, run as a smoother. Both lists are in
// order of time and not empty.
std::vector<Placement> SolvePath(std::span<const SuitSample> samples, std::span<const Fix> all_fixes);

}  // namespace driftless
