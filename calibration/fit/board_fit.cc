#include "calibration/fit/board_fit.h"

#include <Eigen/Cholesky>
#include <algorithm>
#include <cmath>

#include "calibration/fit/projection.h"

namespace driftless {
namespace {

using Eigen::MatrixXd;
using Eigen::VectorXd;

constexpr double kLeastNoisePx = 0.05;
constexpr int kMaxSteps = 100;

MatrixXd Solve(const MatrixXd& positive_definite, const MatrixXd& right) {
  return positive_definite.ldlt().solve(right);
}

MatrixXd Identity(Eigen::Index size) { return MatrixXd::Identity(size, size); }

// The Jacobian has the shared unknowns, then the pose.
struct Linearised {
  VectorXd residuals;
  MatrixXd jacobian;
};

Linearised LineariseCorners(const Board& board, const BoardView& view, const VectorXd& shared, const Rigid3d& pose) {
  const Eigen::Index count = std::ssize(view.corners);
  const Eigen::Matrix3d rotation = pose.rotation.toRotationMatrix();
  std::vector<Eigen::Matrix3d> by_flaws(count);
  Eigen::Matrix3Xd points(3, count);
  for (Eigen::Index index = 0; index < count; ++index) {
    const double x = view.corners[index].on_board_m.x(), y = view.corners[index].on_board_m.y();
    by_flaws[index] << 0, 0, x / 2, 0, 0, -y / 2, 4 * x * x / board.width_m(), 4 * y * y / board.height_m(), 0;
    by_flaws[index] = rotation * by_flaws[index];
    points.col(index) = pose * Eigen::Vector3d(x, y, 0) + by_flaws[index] * shared.tail<3>();
  }
  const Projection projection = ProjectPoints(shared, points);
  Linearised result{projection.pixels, MatrixXd(2 * count, kSharedCount + kPoseCount)};
  result.jacobian.leftCols(LensModel::kParameters) = projection.by_lens;
  for (Eigen::Index row = 0; row < 2 * count; ++row) {
    const Eigen::Vector3d slope = projection.by_point.row(row), arm = points.col(row / 2) - pose.translation;
    result.residuals[row] -= view.corners[row / 2].pixel[row % 2];
    result.jacobian.row(row).tail<9>() << slope.transpose() * by_flaws[row / 2], arm.cross(slope).transpose(),
        slope.transpose();
  }
  return result;
}

Linearised LineariseOffset(const MeasuredOffset& offset, const Rigid3d& pose) {
  const Eigen::Vector3d direction = pose.rotation * offset.direction_in_board;
  Linearised result{VectorXd::Constant(1, (-direction.dot(pose.translation) - offset.length_m) / offset.sigma_m),
                    MatrixXd::Zero(1, kSharedCount + kPoseCount)};
  result.jacobian.row(0).tail<kPoseCount>() << pose.translation.cross(direction).transpose(), -direction.transpose();
  result.jacobian /= offset.sigma_m;
  return result;
}

// One view's normal equations with its pose eliminated, over the prior's z.
struct Reduced {
  MatrixXd hessian;
  VectorXd gradient;
  MatrixXd pose_covariance;  // If the shared unknowns were known.
  MatrixXd pose_by_z;
  VectorXd pose_step;
};

// The problem at one value of its unknowns.
class Estimate {
 public:
  Estimate(const FitProblem& problem, VectorXd z, std::vector<Rigid3d> poses)
      : problem_(&problem), z_(std::move(z)), poses_(std::move(poses)) {
    for (std::size_t view = 0; view < poses_.size(); ++view) {
      corners_.push_back(LineariseCorners(problem.board, problem.views[view], Shared(), poses_[view]));
      squared_px_ += corners_.back().residuals.squaredNorm();
      residual_count_ += corners_.back().residuals.size();
    }
    if (problem.offset) offset_ = LineariseOffset(*problem.offset, poses_.front());
  }

  double Cost(double noise_px) const { return squared_px_ / (noise_px * noise_px) + PriorCost(); }

  double NoisePx() const {
    const double freedom = std::max<double>(residual_count_ - kPoseCount * std::ssize(poses_), 1);
    return std::max(kLeastNoisePx, std::sqrt(squared_px_ / freedom));
  }

  // One step of Levenberg and Marquardt.
  Estimate Stepped(double damping) const {
    const std::vector<Reduced> views = Reduce(damping);
    auto [hessian, gradient] = Sum(views);
    hessian.diagonal() *= 1 + damping;
    const VectorXd step = -Solve(hessian, gradient);
    std::vector<Rigid3d> poses = poses_;
    for (std::size_t view = 0; view < poses.size(); ++view) {
      poses[view] = Moved(poses[view], views[view].pose_step + views[view].pose_by_z * step);
    }
    return {*problem_, z_ + step, std::move(poses)};
  }

  BoardFit Summary() const {
    BoardFit fit{.shared = Shared(),
                 .camera_from_board = poses_,
                 .noise_px = NoisePx(),
                 .rms_px = std::sqrt(2 * squared_px_ / residual_count_),
                 .prior_cost = PriorCost()};
    const std::vector<Reduced> views = Reduce(0);
    const MatrixXd hessian = Sum(views).first;
    const MatrixXd& spread = problem_->prior.spread;
    MatrixXd by_z(kSharedCount + kPoseCount, z_.size());
    by_z << spread, views.front().pose_by_z;
    fit.covariance = by_z * Solve(hessian, by_z.transpose());
    fit.covariance.bottomRightCorner(kPoseCount, kPoseCount) += views.front().pose_covariance;
    for (std::size_t view = 0; view < views.size(); ++view) {
      fit.influence.emplace_back(spread * Solve(hessian - views[view].hessian, views[view].gradient));
      const VectorXd& residuals = corners_[view].residuals;
      std::vector<double>& errors = fit.errors_px.emplace_back();
      for (Eigen::Index row = 0; row < residuals.size(); row += 2) errors.push_back(residuals.segment<2>(row).norm());
    }
    return fit;
  }

 private:
  VectorXd Shared() const { return problem_->prior.mean + problem_->prior.spread * z_; }

  double PriorCost() const { return z_.squaredNorm() + (offset_ ? offset_->residuals.squaredNorm() : 0); }

  std::vector<Reduced> Reduce(double damping) const {
    const MatrixXd& spread = problem_->prior.spread;
    const double weight = 1 / std::pow(NoisePx(), 2);
    std::vector<Reduced> views;
    for (const Linearised& corners : corners_) {
      MatrixXd hessian = weight * corners.jacobian.transpose() * corners.jacobian;
      VectorXd gradient = weight * corners.jacobian.transpose() * corners.residuals;
      if (offset_ && views.empty()) {
        hessian += offset_->jacobian.transpose() * offset_->jacobian;
        gradient += offset_->jacobian.transpose() * offset_->residuals;
      }
      MatrixXd pose_hessian = hessian.bottomRightCorner(kPoseCount, kPoseCount);
      pose_hessian.diagonal() *= 1 + damping;
      const MatrixXd mixed = hessian.bottomLeftCorner(kPoseCount, kSharedCount) * spread;
      Reduced& view = views.emplace_back();
      view.pose_covariance = Solve(pose_hessian, Identity(kPoseCount));
      view.pose_by_z = -view.pose_covariance * mixed;
      view.pose_step = -view.pose_covariance * gradient.tail(kPoseCount);
      view.hessian = spread.transpose() * hessian.topLeftCorner(kSharedCount, kSharedCount) * spread +
                     mixed.transpose() * view.pose_by_z;
      view.gradient = spread.transpose() * gradient.head(kSharedCount) + mixed.transpose() * view.pose_step;
    }
    return views;
  }

  std::pair<MatrixXd, VectorXd> Sum(const std::vector<Reduced>& views) const {
    std::pair<MatrixXd, VectorXd> sum(Identity(z_.size()), z_);
    for (const Reduced& view : views) {
      sum.first += view.hessian;
      sum.second += view.gradient;
    }
    return sum;
  }

  const FitProblem* problem_;
  VectorXd z_;
  std::vector<Rigid3d> poses_;
  std::vector<Linearised> corners_;
  std::optional<Linearised> offset_;
  double squared_px_ = 0;
  Eigen::Index residual_count_ = 0;
};

}  // namespace

Rigid3d Moved(const Rigid3d& camera_from_board, const VectorXd& move) {
  return {(RotationBy(move.head<3>()) * camera_from_board.rotation).normalized(),
          camera_from_board.translation + move.tail<3>()};
}

MatrixXd SpreadOf(const MatrixXd& covariance) {
  const Eigen::LDLT<MatrixXd> factors(covariance);
  const MatrixXd lower = factors.matrixL();
  return factors.transpositionsP().transpose() * (lower * factors.vectorD().cwiseMax(0).cwiseSqrt().asDiagonal());
}

VectorXd ToShared(const Camera& camera) {
  VectorXd shared = VectorXd::Zero(kSharedCount);
  shared.head<4>() << camera.fx, camera.fy, camera.cx, camera.cy;
  std::ranges::copy(camera.distortion, &shared[kDistortion]);
  return shared;
}

Camera ToCamera(const VectorXd& shared, ImageSize size) {
  Camera camera{size, shared[kFx], shared[kFy], shared[kCx], shared[kCy]};
  std::copy_n(&shared[kDistortion], camera.distortion.size(), camera.distortion.begin());
  return camera;
}

Eigen::Vector3d UsualBoardFlaws() { return {0.003, 0.003, 0.003}; }

double RmsUnitPx(ImageSize size) { return std::max(1.0, std::max(size.width, size.height) / 1920.0); }

int BoardFit::corner_count() const {
  std::size_t count = 0;
  for (const std::vector<double>& errors : errors_px) count += errors.size();
  return static_cast<int>(count);
}

double BoardFit::Cost(double assumed_noise_px) const {
  return corner_count() * std::pow(rms_px / assumed_noise_px, 2) + prior_cost;
}

BoardFit FitBoard(const FitProblem& problem, const VectorXd& shared, std::vector<Rigid3d> camera_from_board) {
  const MatrixXd& spread = problem.prior.spread;
  const VectorXd z = Solve(spread.transpose() * spread, spread.transpose() * (shared - problem.prior.mean));
  Estimate estimate(problem, z, std::move(camera_from_board));
  double damping = 1e-4;
  for (int step = 0; step < kMaxSteps && damping < 1e4; ++step) {
    const double noise_px = estimate.NoisePx();
    Estimate next = estimate.Stepped(damping);
    const double gain = estimate.Cost(noise_px) - next.Cost(noise_px);
    if (gain > 0) estimate = std::move(next);
    if (std::abs(gain) < 1e-3 && damping < 1e-6) break;
    damping *= gain > 0 ? 0.1 : 10;
  }
  return estimate.Summary();
}

}  // namespace driftless
