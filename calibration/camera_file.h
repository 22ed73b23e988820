#pragma once

#include <filesystem>
#include <iosfwd>

#include "calibration/camera.h"

namespace driftless {

// Reads a camera.yml. Throws InputError, also for a lens calibration that has no stage pose.
Camera ReadCamera(const std::filesystem::path& path);

void WriteCamera(const Camera& camera, std::ostream& text);

}  // namespace driftless
