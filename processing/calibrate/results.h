// What the command line and the console both do with a calibration.
#pragma once

#include "calibration/lens/lens_calibration.h"
#include "calibration/stage/stage_calibration.h"
#include "processing/calibrate/sightings.h"

namespace driftless {

// Throws InputError unless the lens can be scaled to the pictures.
void CheckAspect(const LensModel& lens, const std::string& lens_name, const Sightings& sightings);

// From left to right.
double FieldOfViewDeg(const Camera& camera);

std::string LensFileText(const LensCalibration& result);
std::string CameraFileText(const StageCalibration& result);

}  // namespace driftless
