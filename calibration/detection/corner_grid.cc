#include "calibration/detection/corner_grid.h"

#include <Eigen/Cholesky>
#include <algorithm>

#include "base/numeric.h"
#include "calibration/detection/saddle.h"

namespace driftless {
namespace {

constexpr double kReachSquares = 1.5;
constexpr double kNeighbourhoodSquares = 4;
constexpr double kMarkerWeight = 0.02;  // Their outlines are good to a pixel, a measured corner to a tenth.

struct Anchor {
  Eigen::Vector2d in_squares;  // From the print's top left.
  Eigen::Vector2d pixel;
  double weight;
};

std::vector<Anchor> MarkerAnchors(const Board& board, const MarkerLattice& lattice) {
  constexpr std::array<std::array<double, 2>, 4> kOutline = {{{-0.5, -0.5}, {0.5, -0.5}, {0.5, 0.5}, {-0.5, 0.5}}};
  std::vector<Anchor> anchors;
  for (const Marker& marker : lattice.markers) {
    const Square square = board.SquareOfMarker(marker.id);
    for (int corner = 0; corner < 4; ++corner) {
      anchors.push_back({Eigen::Vector2d(square.column + 0.5, square.row + 0.5) +
                             lattice.marker_share * Eigen::Vector2d(kOutline[corner].data()),
                         Eigen::Vector2d(marker.corners_px[corner].data()), kMarkerWeight});
    }
  }
  return anchors;
}

// The homography that fits best around `origin`, which lets it follow a distorting lens. Nullopt far from all anchors.
std::optional<Eigen::Matrix3d> FitAround(const Eigen::Vector2d& origin, const std::vector<Anchor>& anchors) {
  const auto distance = [&](const Anchor& anchor) { return (anchor.in_squares - origin).norm(); };
  const Anchor& nearest = *std::ranges::min_element(anchors, {}, distance);
  if (distance(nearest) > kReachSquares) return std::nullopt;

  Eigen::Matrix<double, 8, 8> normal = Eigen::Matrix<double, 8, 8>::Zero();
  Eigen::Matrix<double, 8, 1> right = Eigen::Matrix<double, 8, 1>::Zero();
  for (const Anchor& anchor : anchors) {
    if (distance(anchor) > kNeighbourhoodSquares) continue;
    const Eigen::Vector2d from = anchor.in_squares - origin, to = anchor.pixel - nearest.pixel;
    const double weight = anchor.weight / std::pow(1 + from.squaredNorm(), 2);
    for (int axis = 0; axis < 2; ++axis) {
      Eigen::Matrix<double, 8, 1> row = Eigen::Matrix<double, 8, 1>::Zero();
      row.segment<3>(3 * axis) << from, 1;
      row.tail<2>() = -to[axis] * from;
      normal += weight * row * row.transpose();
      right += weight * to[axis] * row;
    }
  }
  const Eigen::Matrix<double, 8, 1> h = normal.ldlt().solve(right);
  Eigen::Matrix3d homography;
  homography << h[0], h[1], h[2], h[3], h[4], h[5], h[6], h[7], 1;
  homography.topRows<2>() += nearest.pixel * homography.row(2);
  return homography;
}

}  // namespace

BoardView MeasureCorners(const PlaneView& picture, const Board& board, const MarkerLattice& lattice) {
  const double share = std::min(std::max(lattice.marker_share, board.marker_m / board.square_m), 0.9);
  const double border = share / MarkerDictionary(board.dictionary).cells_per_side();
  const auto square_after = [&](int id) { return Square{id % (board.columns - 1) + 1, id / (board.columns - 1) + 1}; };
  const auto place_of = [&](int id) { return Eigen::Vector2d(square_after(id).column, square_after(id).row); };
  std::vector<Anchor> anchors = MarkerAnchors(board, lattice);
  const auto measure = [&](int id) -> std::optional<Saddle> {
    const std::optional<Eigen::Matrix3d> homography = FitAround(place_of(id), anchors);
    if (!homography) return std::nullopt;
    return MeasureSaddle(picture, {*homography, (1 - share) / 2, border, !board.MarkerIn(square_after(id))});
  };

  std::vector<bool> is_found(board.corner_count());
  for (std::size_t known = 0; known < anchors.size();) {
    known = anchors.size();
    for (int id = 0; id < board.corner_count(); ++id) {
      const std::optional<Saddle> saddle = is_found[id] ? std::nullopt : measure(id);
      if (!saddle) continue;
      is_found[id] = true;
      anchors.push_back({place_of(id), saddle->pixel, 1});
    }
  }

  // Once more, now that the neighbours give each window its true perspective.
  BoardView view{.marker_share = lattice.marker_share, .rows_seen = board.SquareOfMarker(lattice.largest_id()).row + 1};
  std::vector<double> blurs;
  for (int id = 0; id < board.corner_count(); ++id) {
    const std::optional<Saddle> saddle = is_found[id] ? measure(id) : std::nullopt;
    if (!saddle) continue;
    const Eigen::Vector2d from_centre = place_of(id) - Eigen::Vector2d(board.columns, board.rows) / 2;
    view.corners.push_back({id, board.square_m * from_centre, saddle->pixel});
    view.rows_seen = std::max(view.rows_seen, square_after(id).row + 1);
    blurs.push_back(saddle->blur_px);
  }
  if (!blurs.empty()) view.blur_px = Median(blurs);
  return view;
}

}  // namespace driftless
