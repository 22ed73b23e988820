#pragma once

// The writers behind Export(). See docs/exports.md.

#include <iosfwd>

#include "calibration/camera.h"
#include "server/offline/solved_actor.h"

namespace driftless {

void WriteJointCsv(const SolvedActor& actor, std::ostream& csv);

// These two throw std::runtime_error with the cause if their library fails.
void WriteGlb(const SolvedActor& actor, const Camera& camera, std::ostream& bytes);
void WriteFbx(const SolvedActor& actor, std::ostream& bytes);

}  // namespace driftless
