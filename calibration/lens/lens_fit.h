#pragma once

#include "calibration/fit/board_fit.h"

namespace driftless {

struct LensFit {
  LensModel lens;
  std::vector<BoardView> views;  // Without outliers.
  BoardFit fit;
};

// Fits the simplest distortion that the views bear out. The covariance allows for the terms that were left out, and for
// errors that many corners have in common.
LensFit FitLens(const Board& board, std::vector<BoardView> views, ImageSize size);

// How far towards the picture's corners the model gets before it folds back: 1 or more if all the way.
double ReachOf(const Camera& camera);
// No board gets its corners into the last few pixels.
inline constexpr double kFullReach = 0.93;

}  // namespace driftless
