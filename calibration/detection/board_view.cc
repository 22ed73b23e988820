#include "calibration/detection/board_view.h"

#include <Eigen/Geometry>
#include <algorithm>
#include <cmath>

namespace driftless {

double ExtentPx(const BoardView& view) {
  Eigen::AlignedBox2d box;
  for (const Corner& corner : view.corners) box.extend(corner.pixel);
  return box.diagonal().norm();
}

std::optional<double> MeanShiftPx(const BoardView& a, const BoardView& b) {
  double sum = 0;
  std::size_t shared = 0;
  for (const Corner& corner : a.corners) {
    const auto other = std::ranges::lower_bound(b.corners, corner.id, {}, &Corner::id);
    if (other == b.corners.end() || other->id != corner.id) continue;
    sum += (other->pixel - corner.pixel).norm();
    ++shared;
  }
  if (3 * shared < std::min(a.corners.size(), b.corners.size())) return std::nullopt;
  return sum / shared;
}

bool KeepUsualHandedness(std::vector<BoardView>& views) {
  const auto is_mirrored = [](const BoardView& view) { return view.appearance.mirrored; };
  const bool mirrored = 2 * std::ranges::count_if(views, is_mirrored) > std::ssize(views);
  std::erase_if(views, [&](const BoardView& view) { return is_mirrored(view) != mirrored; });
  return mirrored;
}

bool SpansBoard(const std::vector<Corner>& corners) {
  constexpr std::size_t kMinCorners = 6;
  if (corners.size() < kMinCorners) return false;
  // A line that holds all but one holds the first two or the next two.
  return std::ranges::all_of(std::array{0, 2}, [&](int first) {
    const Eigen::Vector2d along = (corners[first + 1].on_board_m - corners[first].on_board_m).normalized();
    return std::ranges::count_if(corners, [&](const Corner& corner) {
             const Eigen::Vector2d away = corner.on_board_m - corners[first].on_board_m;
             return std::abs(along.x() * away.y() - along.y() * away.x()) > 1e-6;
           }) > 1;
  });
}

}  // namespace driftless
