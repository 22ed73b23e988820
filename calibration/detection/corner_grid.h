#pragma once

#include "calibration/detection/board_view.h"
#include "calibration/detection/marker_lattice.h"

namespace driftless {

// Measures the board's corners, from those beside the markers outwards, so that a few legible markers serve for the
// whole board. The picture shows the print dark on light and the right way round. The appearance is left plain.
BoardView MeasureCorners(const PlaneView& picture, const Board& board, const MarkerLattice& lattice);

}  // namespace driftless
