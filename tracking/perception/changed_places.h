#pragma once

#include "tracking/perception/person.h"
#include "tracking/perception/segmentation/learnt_stage.h"

namespace driftless {

// Upright crops around the few largest patches that are unlike the stage. They find people whom the detector misses:
// the far, and those who show no face.
std::vector<Crop> ChangedPlaces(const LearntStage& stage, double pixel_aspect);

}  // namespace driftless
