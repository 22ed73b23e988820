#pragma once

#include <string>
#include <vector>

#include "calibration/board/board.h"
#include "calibration/lens/coverage.h"
#include "calibration/lens_model.h"

namespace driftless {

struct LensCalibration {
  LensModel lens;
  std::vector<BoardView> views;  // Those that were used, without their outliers.
  PictureCoverage coverage;
  double rms_px = 0;
  int dropped_views = 0;  // Chosen, and then found to be outliers.
  int dropped_corners = 0;
  // Clauses with no capital or full stop: what casts doubt on the result, and what to film to improve it.
  std::vector<std::string> warnings;
  std::vector<std::string> advice;
};

// From views in the order of filming. Throws InputError, with the remedy, if they cannot give a lens worth keeping.
LensCalibration CalibrateLens(const Board& board, std::vector<BoardView> views, ImageSize size);

}  // namespace driftless
