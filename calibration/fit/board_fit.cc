#include "calibration/fit/board_fit.h"

#include <ceres/normal_prior.h>
#include <ceres/problem.h>
#include <ceres/solver.h>

#include <Eigen/Cholesky>
#include <algorithm>
#include <cmath>

#include "calibration/fit/residuals.h"

namespace driftless {
namespace {

using Eigen::MatrixXd;
using Eigen::VectorXd;
using Jacobian = Eigen::Matrix<double, Eigen::Dynamic, Eigen::Dynamic, Eigen::RowMajor>;

constexpr double kLeastNoisePx = 0.05;
// The corners' noise weighs them against the priors, and is measured anew for each round.
constexpr int kMaxNoiseRounds = 10;
constexpr int kStepsPerRound = 15;
constexpr double kSettledNoiseShare = 0.01;
constexpr double kNegligibleGain = 1e-4;  // In squared sigmas.

struct Unknowns {
  PriorZ z = PriorZ::Zero();
  std::vector<Rigid3d> camera_from_board;
};

// All of a fit but its uncertainty.
BoardFit Measure(const FitProblem& problem, const Unknowns& unknowns) {
  const Prior& prior = problem.prior;
  BoardFit fit{.shared = prior.mean + prior.spread * unknowns.z.head(prior.spread.cols()),
               .camera_from_board = unknowns.camera_from_board,
               .prior_cost = unknowns.z.squaredNorm()};
  const PoseMove still = PoseMove::Zero();
  const std::array blocks = {unknowns.z.data(), still.data()};
  double squared_px = 0;
  for (std::size_t view = 0; view < problem.views.size(); ++view) {
    Eigen::Matrix2Xd misses(2, problem.views[view].corners.size());
    CornerResiduals(problem, problem.views[view], fit.camera_from_board[view], 1)
        ->Evaluate(blocks.data(), misses.data(), nullptr);
    squared_px += misses.squaredNorm();
    std::vector<double>& errors = fit.errors_px.emplace_back();
    for (const auto& miss : misses.colwise()) errors.push_back(miss.norm());
  }
  if (problem.offset) {
    double sigmas = 0;
    OffsetResidual(*problem.offset, fit.camera_from_board.front())->Evaluate(&blocks[1], &sigmas, nullptr);
    fit.prior_cost += sigmas * sigmas;
  }
  const double freedom = std::max<double>(2 * fit.corner_count() - kPoseCount * std::ssize(problem.views), 1);
  fit.noise_px = std::max(kLeastNoisePx, std::sqrt(squared_px / freedom));
  fit.rms_px = std::sqrt(squared_px / fit.corner_count());
  return fit;
}

// Returns whether there is nothing more to gain at this noise.
bool Descend(const FitProblem& problem, const BoardFit& from, Unknowns& unknowns) {
  ceres::Problem terms;
  std::vector<PoseMove> moves(problem.views.size(), PoseMove::Zero());
  std::vector<Rigid3d>& poses = unknowns.camera_from_board;
  for (std::size_t view = 0; view < moves.size(); ++view) {
    terms.AddResidualBlock(CornerResiduals(problem, problem.views[view], poses[view], from.noise_px).release(), nullptr,
                           unknowns.z.data(), moves[view].data());
  }
  terms.AddResidualBlock(new ceres::NormalPrior(MatrixXd::Identity(kSharedCount, kSharedCount), PriorZ::Zero()),
                         nullptr, unknowns.z.data());
  if (problem.offset)
    terms.AddResidualBlock(OffsetResidual(*problem.offset, poses.front()).release(), nullptr, moves.front().data());

  ceres::Solver::Options options;
  options.linear_solver_type = ceres::DENSE_SCHUR;
  options.max_num_iterations = kStepsPerRound;
  options.function_tolerance = kNegligibleGain / (2 * from.corner_count());
  // The focal length and the distances trade off in a long valley, along which damped steps would look settled.
  options.initial_trust_region_radius = 1e8;
  options.max_trust_region_radius = 1e10;  // With no damping at all, rounding can fail the factorisation.
  options.logging_type = ceres::SILENT;
  ceres::Solver::Summary summary;
  ceres::Solve(options, &terms, &summary);
  for (std::size_t view = 0; view < moves.size(); ++view) poses[view] = Moved(poses[view], moves[view]);
  return summary.termination_type != ceres::NO_CONVERGENCE;
}

// What one view says of z, once its pose is marginalised.
struct ViewEvidence {
  MatrixXd information;
  VectorXd gradient;
  MatrixXd pose_covariance;  // If z were known.
  MatrixXd pose_by_z;
};

ViewEvidence EvidenceOf(const FitProblem& problem, const PriorZ& z, const BoardFit& fit, std::size_t view) {
  const Rigid3d& pose = fit.camera_from_board[view];
  const PoseMove still = PoseMove::Zero();
  const std::array blocks = {z.data(), still.data()};
  // The last row is for a measured offset.
  const Eigen::Index last = 2 * std::ssize(problem.views[view].corners);
  VectorXd residuals = VectorXd::Zero(last + 1);
  Jacobian by_z = Jacobian::Zero(last + 1, kSharedCount), by_pose = Jacobian::Zero(last + 1, kPoseCount);
  std::array jacobians = {by_z.data(), by_pose.data()};
  CornerResiduals(problem, problem.views[view], pose, fit.noise_px)
      ->Evaluate(blocks.data(), residuals.data(), jacobians.data());
  if (problem.offset && view == 0) {
    double* row = &by_pose(last, 0);
    OffsetResidual(*problem.offset, pose)->Evaluate(&blocks[1], &residuals[last], &row);
  }

  ViewEvidence evidence;
  evidence.pose_covariance =
      MatrixXd(by_pose.transpose() * by_pose).ldlt().solve(MatrixXd::Identity(kPoseCount, kPoseCount));
  evidence.pose_by_z = -evidence.pose_covariance * (by_pose.transpose() * by_z);
  by_z += by_pose * evidence.pose_by_z;
  evidence.information = by_z.transpose() * by_z;
  evidence.gradient = by_z.transpose() * residuals;
  return evidence;
}

// Not by ceres::Covariance, which cannot tell each view's influence.
void AddUncertainty(const FitProblem& problem, const PriorZ& z, BoardFit& fit) {
  std::vector<ViewEvidence> views;
  MatrixXd information = MatrixXd::Identity(kSharedCount, kSharedCount);
  for (std::size_t view = 0; view < problem.views.size(); ++view)
    information += views.emplace_back(EvidenceOf(problem, z, fit, view)).information;

  MatrixXd by_z = MatrixXd::Zero(kSharedCount + kPoseCount, kSharedCount);
  by_z.topLeftCorner(kSharedCount, problem.prior.spread.cols()) = problem.prior.spread;
  by_z.bottomRows(kPoseCount) = views.front().pose_by_z;
  fit.covariance = by_z * information.ldlt().solve(MatrixXd(by_z.transpose()));
  fit.covariance.bottomRightCorner(kPoseCount, kPoseCount) += views.front().pose_covariance;
  for (const ViewEvidence& view : views)
    fit.influence.emplace_back(by_z.topRows(kSharedCount) *
                               MatrixXd(information - view.information).ldlt().solve(view.gradient));
}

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
  Unknowns unknowns{.camera_from_board = std::move(camera_from_board)};
  unknowns.z.head(spread.cols()) =
      MatrixXd(spread.transpose() * spread).ldlt().solve(VectorXd(spread.transpose() * (shared - problem.prior.mean)));
  BoardFit fit = Measure(problem, unknowns);
  for (int round = 0; round < kMaxNoiseRounds; ++round) {
    const double noise_px = fit.noise_px;
    const bool is_settled = Descend(problem, fit, unknowns);
    fit = Measure(problem, unknowns);
    if (is_settled && std::abs(fit.noise_px / noise_px - 1) < kSettledNoiseShare) break;
  }
  AddUncertainty(problem, unknowns.z, fit);
  return fit;
}

ShownFocal FocalShownBy(const Board& board, const BoardView& view, const Eigen::VectorXd& shared,
                        const Rigid3d& camera_from_board, const Eigen::MatrixXd& also_free) {
  FitProblem problem{board, {view}, {shared, Eigen::MatrixXd::Zero(kSharedCount, 1 + also_free.cols())}};
  problem.prior.spread.col(0).head<2>() = shared.head<2>() / 2;
  problem.prior.spread.rightCols(also_free.cols()) = also_free;
  const BoardFit fit = FitBoard(problem, shared, {camera_from_board});
  return {fit.shared[kFx] / shared[kFx], std::sqrt(fit.covariance(kFx, kFx)) / shared[kFx]};
}

}  // namespace driftless
