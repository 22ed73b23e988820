#include "calibration/lens/lens_fit.h"

#include <algorithm>
#include <cmath>

#include "calibration/fit/outliers.h"
#include "calibration/lens/view_choice.h"

namespace driftless {
namespace {

// Each model frees the first so many of k1, k2, p1, p2, k3, k4, k5, k6.
constexpr std::array kTermCounts = {1, 2, 4, 5, 8};
constexpr int kUsualTerms = 5;
constexpr int kRationalTerms = 8;
// In squared sigmas; high, as real corners do not err independently.
constexpr double kPricePerTerm = 15;
constexpr double kPriceOfFolding = 10;

// Pixels are square to a part in a thousand, unless they are plainly not, as in DV or a squeezed stream.
constexpr double kSquareAspectSigma = 0.001;
constexpr double kAnyAspectSigma = 0.02;
constexpr double kPlainlyNotSquare = 0.03;

// Loose enough for any real lens. It only keeps what the views cannot tell from running wild.
Prior LensPrior(ImageSize size, double focal_px, double aspect_sigma, int terms) {
  const double diagonal = std::hypot(size.width, size.height);
  const double r2 = std::min(std::pow(diagonal / 2 / focal_px, 2), 1.0);
  const std::array<double, 3> radial = {0.5 / r2, 0.5 / (r2 * r2), 0.5 / (r2 * r2 * r2)};
  const std::array<double, 8> distortion = {radial[0], radial[1], 0.003,     0.003,
                                            radial[2], radial[0], radial[1], radial[2]};
  Prior prior{ToShared({size, focal_px, focal_px, (size.width - 1) / 2.0, (size.height - 1) / 2.0}),
              Eigen::MatrixXd::Zero(kSharedCount, kDistortion + terms + 3)};
  prior.spread.topLeftCorner<2, 2>() << 10 * focal_px, 0, 10 * focal_px, aspect_sigma * focal_px;
  prior.spread(kCx, kCx) = prior.spread(kCy, kCy) = 0.02 * diagonal;
  for (int term = 0; term < terms; ++term) prior.spread(kDistortion + term, kDistortion + term) = distortion[term];
  prior.spread.bottomRightCorner<3, 3>() = UsualBoardFlaws().asDiagonal();
  return prior;
}

// Takes each pose anew from the lens, which frees those that began on the wrong side of the two-fold ambiguity.
BoardFit FitFromLens(const FitProblem& problem, const Eigen::VectorXd& shared, ImageSize size) {
  std::vector<Rigid3d> poses(problem.views.size());
  std::ranges::transform(problem.views, poses.begin(),
                         [&](const BoardView& view) { return PlanarPoses(ToCamera(shared, size), view).front(); });
  return FitBoard(problem, shared, std::move(poses));
}

Eigen::VectorXd RoughLens(const Board& board, const std::vector<BoardView>& views, ImageSize size) {
  FitProblem problem{board, ChooseViews(views, size, 12)};
  std::optional<BoardFit> best;
  for (const double focal_over_side : {0.4, 0.8, 2.5}) {
    problem.prior = LensPrior(size, focal_over_side * std::max(size.width, size.height), kAnyAspectSigma, 2);
    BoardFit fit = FitFromLens(problem, problem.prior.mean, size);
    if (!best || (fit.shared[kFx] > 0 && fit.rms_px < best->rms_px)) best = std::move(fit);
  }
  return best->shared;
}

double JackknifeVariance(const Eigen::ArrayXd& estimates) {
  return (estimates - estimates.mean()).square().sum() * (estimates.size() - 1) / estimates.size();
}

// The focal length without each group of the board's corners in turn. A flaw of the print is the same in every view.
Eigen::ArrayXd FocalLengthsWithoutCorners(const FitProblem& problem, const BoardFit& fit) {
  const int groups = std::min(problem.board.corner_count(), 11);
  Eigen::ArrayXd focal_lengths(groups);
  for (int group = 0; group < groups; ++group) {
    FitProblem reduced = problem;
    for (BoardView& view : reduced.views) {
      std::vector<Corner> rest = view.corners;
      std::erase_if(rest, [&](const Corner& corner) { return corner.id % groups == group; });
      if (SpansBoard(rest)) view.corners = std::move(rest);
    }
    focal_lengths[group] = FitBoard(reduced, fit.shared, fit.camera_from_board).shared[kFx];
  }
  return focal_lengths;
}

// How many times the focal length's variance exceeds what independent corners would give: the worst that the jackknife
// finds over single views, runs of views, and the board's corners.
double VarianceInflation(const FitProblem& problem, const BoardFit& fit) {
  const std::size_t count = fit.influence.size();
  double variance = std::max(fit.covariance(kFx, kFx), JackknifeVariance(FocalLengthsWithoutCorners(problem, fit)));
  for (const std::size_t groups : {count, std::min<std::size_t>(count, 8)}) {
    Eigen::ArrayXd shifts = Eigen::ArrayXd::Zero(groups);
    for (std::size_t view = 0; view < count; ++view) shifts[view * groups / count] += fit.influence[view][kFx];
    variance = std::max(variance, JackknifeVariance(shifts));
  }
  return variance / fit.covariance(kFx, kFx);
}

}  // namespace

double ReachOf(const Camera& camera) {
  const double corner = std::hypot(std::max(camera.cx, camera.size.width - 1 - camera.cx) / camera.fx,
                                   std::max(camera.cy, camera.size.height - 1 - camera.cy) / camera.fy);
  return (camera.Project({std::sqrt(camera.MaxRadiusSquared()), 0, 1}).x() - camera.cx) / camera.fx / corner;
}

LensFit FitLens(const Board& board, std::vector<BoardView> views, ImageSize size) {
  const Eigen::VectorXd rough = RoughLens(board, views, size);
  const bool is_square = std::abs(rough[kFy] / rough[kFx] - 1) < kPlainlyNotSquare;
  const double aspect_sigma = is_square ? kSquareAspectSigma : 10 * kAnyAspectSigma;
  // Outliers are judged by the freest model, lest a wide lens's corners count as such.
  FitProblem problem{board, std::move(views), LensPrior(size, rough[kFx], aspect_sigma, kRationalTerms)};
  BoardFit freest = FitFromLens(problem, rough, size);
  BoardFit again = FitFromLens(problem, freest.shared, size);
  freest = FitWithoutOutliers(problem, std::move(again.rms_px < freest.rms_px ? again : freest));

  const double inflation = VarianceInflation(problem, freest);
  BoardFit best, usual;
  double best_price = 0;
  for (const int terms : kTermCounts) {
    problem.prior = LensPrior(size, rough[kFx], aspect_sigma, terms);
    const BoardFit fit = terms == kRationalTerms ? freest : FitBoard(problem, rough, freest.camera_from_board);
    if (terms == kUsualTerms) usual = fit;
    const double price = fit.Cost(freest.noise_px) + kPricePerTerm * terms +
                         (ReachOf(ToCamera(fit.shared, size)) < kFullReach ? kPriceOfFolding : 0);
    if (best.influence.empty() || price < best_price) std::tie(best, best_price) = std::pair(fit, price);
  }

  LensModel lens{ToCamera(best.shared, size)};
  const BoardFit& unrestrained = lens.camera.IsRational() ? freest : usual;
  const Eigen::VectorXd bias = (unrestrained.shared - best.shared).head(LensModel::kParameters);
  lens.covariance = inflation * unrestrained.covariance.topLeftCorner(LensModel::kParameters, LensModel::kParameters) +
                    bias * bias.transpose();
  return {std::move(lens), std::move(problem.views), std::move(best)};
}

}  // namespace driftless
