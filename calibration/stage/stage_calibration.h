#pragma once

#include <string>
#include <vector>

#include "calibration/stage/floor_error.h"

namespace driftless {

struct StageOptions {
  BoardPlacement placement;
  std::optional<double> camera_height_m;  // Measured with a tape, to check the result and steady it.
  bool is_square_size_given = true;
};

struct StageCalibration {
  BoardPlacement placement;
  LensModel lens;  // Its camera has the pose.
  BoardView view;  // Averaged, and without outliers.
  int frames = 0;  // That went into the average.
  double rms_px = 0;
  double distance_m = 0;  // To the board's centre.
  FloorError error;
  std::vector<FloorBand> bands;
  std::vector<std::string> warnings;  // Clauses with no capital or full stop.
};

// `lens` has the aspect of `size`. Throws InputError, with the remedy, if the views give no pose to trust.
StageCalibration CalibrateStage(const Board& board, const std::vector<BoardView>& views, ImageSize size,
                                const LensModel& lens, const StageOptions& options);

}  // namespace driftless
