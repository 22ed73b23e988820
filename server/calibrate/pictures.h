// The pictures by which a user checks a calibration.
#pragma once

#include "calibration/lens/lens_calibration.h"
#include "calibration/stage/stage_calibration.h"

namespace driftless {

// Every corner that was used, and in red what the board never covered.
void DrawCoverage(const LensCalibration& result, Frame& picture);

// The axes, a metre grid on the floor with the error to expect, and a pole of a person's height.
void DrawStage(const StageCalibration& result, Frame& picture);

}  // namespace driftless
