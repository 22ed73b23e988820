#pragma once

#include "server/console/takes/export_take.h"

namespace driftless::console {

// Has `program` write the export into a hidden folder among the results, where each is kept for some minutes, and
// gives its path. `wanted.out` is only its extension. Throws InputError.
std::filesystem::path MakeExport(const std::filesystem::path& program, TakeExport wanted);

// Has `program` check a file that is to be called `name`. Throws InputError.
void RequireCharacter(const std::filesystem::path& program, const std::filesystem::path& file, const std::string& name);

}  // namespace driftless::console
