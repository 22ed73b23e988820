#include "calibration/lens/view_choice.h"

#include <algorithm>
#include <cmath>

#include "base/numeric.h"

namespace driftless {
namespace {

// Shifts as shares of the picture's diagonal.
constexpr double kRepeatShift = 0.004;
constexpr double kWhollyNewShift = 0.15;
constexpr double kSharpPx = 0.7;
constexpr double kTooSoft = 2.5;  // Times the usual blur.

}  // namespace

std::vector<BoardView> ChooseViews(const std::vector<BoardView>& views, ImageSize size, std::size_t limit) {
  if (views.empty()) return {};
  std::vector<double> blurs(views.size());
  std::ranges::transform(views, blurs.begin(), [](const BoardView& view) { return std::max(view.blur_px, kSharpPx); });
  const double softest = kTooSoft * Median(blurs);
  const double diagonal = std::hypot(size.width, size.height);

  std::vector<double> novelty(views.size(), kWhollyNewShift);
  std::vector<std::size_t> chosen;
  while (chosen.size() < limit) {
    std::size_t best = 0;
    double best_worth = 0;
    for (std::size_t index = 0; index < views.size(); ++index) {
      if (novelty[index] < kRepeatShift || blurs[index] > softest) continue;
      const double worth = novelty[index] * std::sqrt(views[index].corners.size()) / std::pow(blurs[index], 2);
      if (worth > best_worth) std::tie(best, best_worth) = std::pair(index, worth);
    }
    if (best_worth == 0) break;
    chosen.push_back(best);
    for (std::size_t index = 0; index < views.size(); ++index) {
      novelty[index] = std::min(novelty[index], MeanShiftPx(views[index], views[best]).value_or(diagonal) / diagonal);
    }
  }
  std::ranges::sort(chosen);
  std::vector<BoardView> result(chosen.size());
  std::ranges::transform(chosen, result.begin(), [&](std::size_t index) { return views[index]; });
  return result;
}

}  // namespace driftless
