// What `calibrate` prints below the name of the file that it wrote.
#pragma once

#include <iosfwd>

#include "calibration/lens/lens_calibration.h"
#include "calibration/stage/stage_calibration.h"
#include "processing/calibrate/sightings.h"

namespace driftless {

void PrintBoard(const Board& board, std::string_view printing, std::ostream& out);
void PrintLens(const LensCalibration& result, const Sightings& sightings, std::ostream& out);
void PrintStage(const StageCalibration& result, const Sightings& sightings, std::ostream& out);

}  // namespace driftless
