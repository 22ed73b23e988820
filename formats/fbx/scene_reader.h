#pragma once

#include <filesystem>

#include "formats/fbx/budget.h"
#include "formats/fbx/fbx_file.h"

namespace driftless {

// Fills in the rest of `file` from its records. Throws InputError with a clause.
void ReadFbxScene(FbxFile& file, const std::filesystem::path& path, FbxBudget& budget);

}  // namespace driftless
