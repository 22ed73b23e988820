#pragma once

#include "tracking/self_calibration/rough_path.h"

namespace driftless {

// Tilts the camera until the suit's poses are the ones that the network's joints show, and raises it until they stand
// on the floor. The path is by this camera, and not empty. `tilt_sigma_rad` is how well its tilt is known already.
Camera FitToActor(const Camera& camera, std::span<const RoughPlace> path, double tilt_sigma_rad);

}  // namespace driftless
