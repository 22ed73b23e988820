#include "calibration/fit/outliers.h"

#include <algorithm>

#include "base/numeric.h"

namespace driftless {
namespace {

constexpr int kMaxRounds = 6;
// Multiples of the median error. For Gaussian errors, one corner in 65,000 lies past four.
constexpr double kFarCorner = 4;
constexpr double kFarView = 3;
constexpr double kHarmlessPx = 0.3;

// Returns whether any were dropped.
bool DropOutliers(FitProblem& problem, BoardFit& fit) {
  std::vector<double> view_errors(fit.errors_px.size());
  std::ranges::transform(fit.errors_px, view_errors.begin(), Median<double>);
  const double usual = Median(view_errors);

  std::vector<BoardView> views;
  std::vector<Rigid3d> poses;
  int kept_corners = 0;
  for (std::size_t index = 0; index < problem.views.size(); ++index) {
    if (view_errors[index] > std::max(kHarmlessPx, kFarView * usual)) continue;
    const std::vector<double>& errors = fit.errors_px[index];
    // One bad corner drags its neighbours along, so the worst go first.
    const double limit = std::max({kHarmlessPx, kFarCorner * usual, std::ranges::max(errors) / 2});
    BoardView view = problem.views[index];
    view.corners.clear();
    for (std::size_t corner = 0; corner < errors.size(); ++corner) {
      if (errors[corner] <= limit) view.corners.push_back(problem.views[index].corners[corner]);
    }
    if (!SpansBoard(view.corners)) continue;
    kept_corners += static_cast<int>(view.corners.size());
    views.push_back(std::move(view));
    poses.push_back(fit.camera_from_board[index]);
  }
  if (views.empty() || kept_corners == fit.corner_count()) return false;
  problem.views = std::move(views);
  fit.camera_from_board = std::move(poses);
  return true;
}

}  // namespace

BoardFit FitWithoutOutliers(FitProblem& problem, BoardFit fit) {
  for (int round = 0; round < kMaxRounds && DropOutliers(problem, fit); ++round) {
    fit = FitBoard(problem, fit.shared, fit.camera_from_board);
  }
  return fit;
}

}  // namespace driftless
