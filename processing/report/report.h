#pragma once

#include <iosfwd>
#include <span>
#include <vector>

#include "formats/solved/solved_actor.h"
#include "processing/footage.h"
#include "tracking/chamfer/backend_choice.h"

namespace driftless {

// One page that needs no script and no other file. Streams the footage once more. See docs/report.md.
void WriteReport(std::span<Footage* const> videos, std::span<const SolvedActor> actors,
                 const BackendMaker& make_backend, const std::vector<Finding>& about_take, std::ostream& html);

}  // namespace driftless
