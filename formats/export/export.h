#pragma once

#include "base/output_file.h"
#include "calibration/camera.h"
#include "formats/solved/solved_actor.h"

namespace driftless {

// With their dots. A file with any other gets BVH.
inline constexpr std::array<std::string_view, 3> kExportExtensions = {".bvh", ".glb", ".csv"};

// Throws UsageError for a name that suggests a format which is not written, such as .gltf or .fbx.
void CheckExportName(const std::filesystem::path& path);

// Fills `file` in the format that its extension names. The caller commits it. Throws InputError.
void Export(const SolvedActor& actor, OutputFile& file);

}  // namespace driftless
