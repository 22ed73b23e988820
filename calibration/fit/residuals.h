#pragma once

#include <ceres/cost_function.h>

#include <memory>

#include "calibration/fit/board_fit.h"

namespace driftless {

// The terms of a board's fit, in sigmas. Ceres differentiates them.
//
// The shared unknowns enter as the prior's z, padded with entries that move nothing. A pose enters as a move from a
// pose given here, as Moved() applies it.
using PriorZ = Eigen::Vector<double, kSharedCount>;
using PoseMove = Eigen::Vector<double, kPoseCount>;

// Over z and the move: x and y of each corner. `problem` and `view` must outlive it.
std::unique_ptr<ceres::CostFunction> CornerResiduals(const FitProblem& problem, const BoardView& view,
                                                     const Rigid3d& camera_from_board, double noise_px);
// Over the move.
std::unique_ptr<ceres::CostFunction> OffsetResidual(const MeasuredOffset& offset, const Rigid3d& camera_from_board);

}  // namespace driftless
