#pragma once

#include "calibration/fit/board_fit.h"

namespace driftless {

// Fits again and again, each time without the corners and views that lie far out, which leave `problem`.
// `fit` is the fit to all of it. One view always remains.
BoardFit FitWithoutOutliers(FitProblem& problem, BoardFit fit);

}  // namespace driftless
