#pragma once

#include <optional>
#include <span>
#include <vector>

#include "calibration/board/aruco.h"
#include "calibration/board/board.h"

namespace driftless {

// Markers that lie to one another as a board's layout says.
struct MarkerLattice {
  std::vector<Marker> markers;
  double marker_share = 0;  // A marker's side over a square's.
  int support = 0;          // Pairs of neighbours that agree with the layout, less those that do not.
  bool has_twin = false;    // Its markers are in the picture twice.

  int largest_id() const;
};

// The largest such group, if it spans an area. Only neighbours are compared, so lens distortion does not matter. The
// board's rows and sizes are not used.
std::optional<MarkerLattice> FindLattice(std::span<const Marker> detected, const Board& board);

}  // namespace driftless
