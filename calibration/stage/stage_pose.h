#pragma once

#include "calibration/fit/board_fit.h"
#include "calibration/stage/board_placement.h"

namespace driftless {

inline constexpr double kTapeSigmaM = 0.01;

// The board's pose in one view, through a lens that is taken as it is.
struct StagePose {
  BoardPlacement placement;
  FitProblem problem;  // Without outliers.
  BoardFit fit;
  Camera camera;
  double unaided_height_m = 0;  // Of the camera by the board alone, if it was also measured.

  Camera CameraOf(const BoardFit& other) const;
};

// Settles the two-fold ambiguity by the fit, or else by which way is up. Throws InputError if neither tells, or if the
// camera's measured height contradicts the picture.
StagePose FindStagePose(const Board& board, const BoardView& view, const Camera& lens, BoardPlacement placement,
                        std::optional<double> camera_height_m);

// Downwards from level.
double PitchDeg(const Camera& camera);
// From 0, if the stage's up is the picture's, to 180.
double RollDeg(const Camera& camera);

}  // namespace driftless
