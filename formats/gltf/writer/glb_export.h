#pragma once

#include <iosfwd>
#include <optional>

#include "calibration/camera.h"
#include "formats/solved/solved_actor.h"

namespace driftless {

// See docs/exports.md.
void WriteGlb(const SolvedActor& actor, std::ostream& bytes);

}  // namespace driftless
