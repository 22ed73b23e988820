#pragma once

#include "base/finding.h"
#include "processing/camera_input.h"
#include "tracking/solution.h"

namespace driftless {

// Gives back the calibrations that the solution only confirms, and widens its uncertainty by what moves leave in doubt.
void SettleCameras(const CameraInputs& cameras, Solution& solution);

// What was found of each camera, and warnings about footage that has been streamed.
std::vector<Finding> DescribeCameras(const CameraInputs& cameras, std::span<const CameraPath> solved, bool has_height);

}  // namespace driftless
