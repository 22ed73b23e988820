#pragma once

// The writers behind Export(). See docs/exports.md.

#include <iosfwd>

#include "calibration/camera.h"
#include "server/exports/solved_actor.h"

namespace driftless {

void WriteJointCsv(const SolvedActor& actor, std::ostream& csv);
void WriteGlb(const SolvedActor& actor, const std::optional<Camera>& camera, std::ostream& bytes);

}  // namespace driftless
