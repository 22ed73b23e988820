#include "calibration/detection/marker_lattice.h"

#include <Eigen/LU>
#include <algorithm>
#include <numeric>
#include <set>

#include "base/numeric.h"

namespace driftless {
namespace {

constexpr double kLeastShare = 0.25;
constexpr double kMostShare = 1.1;
constexpr double kNeighbourSquares = 2.3;  // Takes in the diagonal neighbours, and the next along a row or column.
constexpr double kToleranceSquares = 0.45;

struct Outline {
  Eigen::Vector2d centre;
  Eigen::Matrix2d sides;  // The marker's top and left edges in the picture.
};

Outline OutlineOf(const Marker& marker) {
  const auto at = [&](int corner) { return Eigen::Vector2d(marker.corners_px[corner].data()); };
  Outline outline{(at(0) + at(1) + at(2) + at(3)) / 4, {}};
  outline.sides << (at(1) - at(0) + at(2) - at(3)) / 2, (at(3) - at(0) + at(2) - at(1)) / 2;
  return outline;
}

// The detector reports a marker once for each threshold at which it is legible.
std::vector<Marker> WithoutRepeats(std::span<const Marker> detected) {
  std::vector<Marker> markers;
  for (const Marker& marker : detected) {
    const auto is_same = [&](const Marker& other) {
      return other.id == marker.id &&
             (OutlineOf(other).centre - OutlineOf(marker).centre).norm() < OutlineOf(marker).sides.norm() / 2;
    };
    if (std::ranges::none_of(markers, is_same)) markers.push_back(marker);
  }
  return markers;
}

struct Pair {
  std::size_t first, second;
  Eigen::Vector2d seen;      // In marker sides.
  Eigen::Vector2d expected;  // In squares.
};

// The pairs that are near each other in the picture, whatever their numbers.
std::vector<Pair> NearPairs(std::span<const Marker> markers, const Board& board) {
  std::vector<Outline> outlines(markers.size());
  std::ranges::transform(markers, outlines.begin(), OutlineOf);
  std::vector<Pair> pairs;
  for (std::size_t first = 0; first < markers.size(); ++first) {
    for (std::size_t second = first + 1; second < markers.size(); ++second) {
      const Outline &a = outlines[first], &b = outlines[second];
      const Eigen::Matrix2d sides = (a.sides + b.sides) / 2;
      const bool are_alike = (a.sides - b.sides).norm() < 0.6 * sides.norm();
      const Eigen::Vector2d seen = sides.inverse() * (b.centre - a.centre);
      const bool are_near = seen.norm() * kLeastShare < kNeighbourSquares;
      if (!are_alike || !are_near) continue;
      const Square from = board.SquareOfMarker(markers[first].id), to = board.SquareOfMarker(markers[second].id);
      pairs.push_back({first, second, seen, Eigen::Vector2d(to.column - from.column, to.row - from.row)});
    }
  }
  return pairs;
}

std::optional<double> MeasureShare(const std::vector<Pair>& pairs) {
  std::vector<double> shares;
  for (const Pair& pair : pairs) {
    const double share = pair.expected.norm() / pair.seen.norm();
    if (pair.expected.norm() < kNeighbourSquares && share > kLeastShare && share < kMostShare &&
        (share * pair.seen - pair.expected).norm() < kToleranceSquares) {
      shares.push_back(share);
    }
  }
  return shares.empty() ? std::nullopt : std::optional(Median(shares));
}

bool SpansArea(const std::vector<Marker>& markers, const Board& board) {
  const Square a = board.SquareOfMarker(markers.front().id), b = board.SquareOfMarker(markers.back().id);
  return std::ranges::any_of(markers, [&](const Marker& marker) {
    const Square c = board.SquareOfMarker(marker.id);
    return (b.column - a.column) * (c.row - a.row) != (b.row - a.row) * (c.column - a.column);
  });
}

}  // namespace

int MarkerLattice::largest_id() const { return std::ranges::max(markers, {}, &Marker::id).id; }

std::optional<MarkerLattice> FindLattice(std::span<const Marker> detected, const Board& board) {
  const std::vector<Marker> markers = WithoutRepeats(detected);
  std::vector<Pair> pairs = NearPairs(markers, board);
  const std::optional<double> share = MeasureShare(pairs);
  if (!share) return std::nullopt;
  std::erase_if(pairs, [&](const Pair& pair) { return *share * pair.seen.norm() > kNeighbourSquares; });
  const auto agrees = [&](const Pair& pair) { return (*share * pair.seen - pair.expected).norm() < kToleranceSquares; };

  std::vector<std::size_t> group(markers.size());
  std::iota(group.begin(), group.end(), 0);
  for (const Pair& pair : pairs) {
    const std::size_t kept = group[pair.first], merged = group[pair.second];
    if (kept != merged && agrees(pair)) std::ranges::replace(group, merged, kept);
  }
  const std::size_t largest =
      std::ranges::max(group, {}, [&](std::size_t label) { return std::ranges::count(group, label); });

  MarkerLattice lattice{.marker_share = *share};
  for (std::size_t index = 0; index < markers.size(); ++index) {
    if (group[index] == largest) lattice.markers.push_back(markers[index]);
  }
  std::ranges::sort(lattice.markers, {}, &Marker::id);
  if (!SpansArea(lattice.markers, board)) return std::nullopt;

  const auto is_seen_twice = [&](const Marker& marker) {
    return std::ranges::count(markers, marker.id, &Marker::id) > 1;
  };
  lattice.has_twin = std::ranges::count_if(lattice.markers, is_seen_twice) >= 3;

  // A misread marker gets any number. Several of the board's own in the wrong places mean another layout.
  std::set<int> misplaced;
  for (const Pair& pair : pairs) {
    const bool has_first = group[pair.first] == largest, has_second = group[pair.second] == largest;
    if (has_first || has_second) lattice.support += agrees(pair) ? 1 : -1;
    const int outsider = markers[has_first ? pair.second : pair.first].id;
    if (has_first != has_second && outsider <= lattice.markers.back().id + board.columns) misplaced.insert(outsider);
  }
  const bool is_convincing = lattice.support > 0 && misplaced.size() < 2 + lattice.markers.size() / 20;
  return is_convincing ? std::optional(std::move(lattice)) : std::nullopt;
}

}  // namespace driftless
