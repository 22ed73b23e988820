#pragma once

#include "base/finding.h"
#include "base/output_file.h"
#include "formats/export/delivery.h"

namespace driftless {

inline constexpr std::array<std::string_view, 7> kExportExtensions = {".bvh", ".glb", ".fbx", ".vrma",
                                                                      ".c3d", ".trc", ".csv"};

// Throws UsageError for any other extension. A name with none, as a device has, gets BVH.
void CheckExportName(const std::filesystem::path& path);

// Fills `file` in the format that its extension names, and returns what the user should know. The caller commits it.
// Only a delivery that is still as it was solved can be a .csv. Throws InputError.
std::vector<Finding> Export(Delivery delivery, OutputFile& file);

}  // namespace driftless
