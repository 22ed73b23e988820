#pragma once

#include <optional>
#include <string>

#include "cuda/contract/backend.h"

namespace driftless {

// Puts one small synthetic picture through every stage of both back ends, and through a whole fit, which takes a few
// milliseconds and replaces their meshes. Returns a clause that describes the first disagreement, or nullopt.
std::optional<std::string> QuickDisagreement(ChamferBackend& tested, ChamferBackend& trusted);

}  // namespace driftless
