#include "calibration/fit/residuals.h"

#include <ceres/autodiff_cost_function.h>
#include <ceres/rotation.h>

#include <array>

#include "calibration/distortion.h"

namespace driftless {
namespace {

template <typename Number>
Eigen::Matrix3<Number> TurnedBy(const Number* move, const Rigid3d& camera_from_board) {
  Eigen::Matrix3<Number> turn;
  ceres::AngleAxisToRotationMatrix(move, turn.data());
  return turn * camera_from_board.rotation.toRotationMatrix();
}

template <typename Number>
Eigen::Vector3<Number> ShiftedBy(const Number* move, const Rigid3d& camera_from_board) {
  return Eigen::Vector3<Number>(move + 3) + camera_from_board.translation;
}

struct CornerErrors {
  template <typename Number>
  bool operator()(const Number* z, const Number* move, Number* residuals) const {
    const Prior& prior = problem.prior;
    std::array<Number, kSharedCount> shared;
    for (int row = 0; row < kSharedCount; ++row) {
      shared[row] = Number(prior.mean[row]);
      for (int column = 0; column < prior.spread.cols(); ++column) shared[row] += prior.spread(row, column) * z[column];
    }
    const Eigen::Matrix3<Number> rotation = TurnedBy(move, camera_from_board);
    const Eigen::Vector3<Number> centre = ShiftedBy(move, camera_from_board);
    for (const Corner& corner : view.corners) {
      const double x = corner.on_board_m.x(), y = corner.on_board_m.y();
      const Eigen::Vector3<Number> flawed(x + x / 2 * shared[kStretch], y - y / 2 * shared[kStretch],
                                          4 * x * x / problem.board.width_m() * shared[kBowAcross] +
                                              4 * y * y / problem.board.height_m() * shared[kBowDown]);
      const Eigen::Vector3<Number> point = rotation * flawed + centre;
      const Eigen::Vector2<Number> seen = Distort(&shared[kDistortion], point.x() / point.z(), point.y() / point.z());
      *residuals++ = (shared[kFx] * seen.x() + shared[kCx] - corner.pixel.x()) / noise_px;
      *residuals++ = (shared[kFy] * seen.y() + shared[kCy] - corner.pixel.y()) / noise_px;
    }
    return true;
  }

  const FitProblem& problem;
  const BoardView& view;
  Rigid3d camera_from_board;
  double noise_px;
};

struct OffsetError {
  template <typename Number>
  bool operator()(const Number* move, Number* residual) const {
    const Eigen::Vector3<Number> direction = TurnedBy(move, camera_from_board) * offset.direction_in_board;
    *residual = (-direction.dot(ShiftedBy(move, camera_from_board)) - offset.length_m) / offset.sigma_m;
    return true;
  }

  MeasuredOffset offset;
  Rigid3d camera_from_board;
};

}  // namespace

std::unique_ptr<ceres::CostFunction> CornerResiduals(const FitProblem& problem, const BoardView& view,
                                                     const Rigid3d& camera_from_board, double noise_px) {
  return std::make_unique<ceres::AutoDiffCostFunction<CornerErrors, ceres::DYNAMIC, kSharedCount, kPoseCount>>(
      new CornerErrors{problem, view, camera_from_board, noise_px}, 2 * std::ssize(view.corners));
}

std::unique_ptr<ceres::CostFunction> OffsetResidual(const MeasuredOffset& offset, const Rigid3d& camera_from_board) {
  return std::make_unique<ceres::AutoDiffCostFunction<OffsetError, 1, kPoseCount>>(
      new OffsetError{offset, camera_from_board});
}

}  // namespace driftless
