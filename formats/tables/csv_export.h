#pragma once

#include <iosfwd>

#include "formats/solved/solved_actor.h"

namespace driftless {

// See docs/exports.md.
void WriteJointCsv(const SolvedActor& actor, std::ostream& csv);

}  // namespace driftless
