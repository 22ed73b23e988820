#include "calibration/fit/shown_focal.h"

#include <cmath>

namespace driftless {

ShownFocal FocalShownBy(const Board& board, const BoardView& view, const Eigen::VectorXd& shared,
                        const Rigid3d& camera_from_board, const Eigen::MatrixXd& also_free) {
  FitProblem problem{board, {view}, {shared, Eigen::MatrixXd::Zero(kSharedCount, 1 + also_free.cols())}};
  problem.prior.spread.col(0).head<2>() = shared.head<2>() / 2;
  problem.prior.spread.rightCols(also_free.cols()) = also_free;
  const BoardFit fit = FitBoard(problem, shared, {camera_from_board});
  return {fit.shared[kFx] / shared[kFx], std::sqrt(fit.covariance(kFx, kFx)) / shared[kFx]};
}

}  // namespace driftless
