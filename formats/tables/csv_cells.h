#pragma once

#include <string>
#include <string_view>

#include "formats/solved/solved_actor.h"

namespace driftless {

// Puts an apostrophe before what would begin a formula. That may also follow a separator within the name, as a
// spreadsheet that splits at semicolons does not see our quotes.
std::string WithoutFormulas(std::string_view name);

// Quoted if need be.
std::string AsCsvCell(const std::string& text);

// The column of time codes, with the comma before it. Both are empty for an actor who has none.
std::string_view TimeCodeHeading(const SolvedActor& actor);
std::string TimeCodeCell(const SolvedActor& actor, int frame);

}  // namespace driftless
