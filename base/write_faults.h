#pragma once

#include <optional>
#include <string>

namespace driftless {

// What to do about an errno which says that a file had no room to grow, as a clause. Nullopt for any other.
std::optional<std::string> RemedyForNoRoom(int error);

// Throws InputError if a write to standard output has failed with such an errno.
void RefuseCutStandardOutput(int error);

// Flushes standard output. Throws InputError if it leads to a file that has not taken it all.
void RequireWholeStandardOutput();

}  // namespace driftless
