#pragma once

#include "calibration/fit/board_fit.h"

namespace driftless {

struct ShownFocal {
  double ratio = 1;  // To the lens's own.
  double sigma = 0;
};

// The focal length that one slanted board shows by itself, which exposes a zoom, a crop or another camera's lens.
// `shared` is held, but for the focal length and what the columns of `also_free` reach.
ShownFocal FocalShownBy(const Board& board, const BoardView& view, const Eigen::VectorXd& shared,
                        const Rigid3d& camera_from_board, const Eigen::MatrixXd& also_free);

}  // namespace driftless
