#pragma once

#include <vector>

#include "tracking/estimation/fix.h"

namespace driftless {

// Drops the fixes that a later search showed to have followed someone else, or to have the body turned the wrong way.
std::vector<Fix> WithoutOverturned(std::span<const Fix> fixes);

}  // namespace driftless
