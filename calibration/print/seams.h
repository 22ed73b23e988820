#pragma once

#include <vector>

namespace driftless::print {

// One direction of a print whose pattern starts at 0.
struct Span {
  double start = 0;
  double end = 0;
  double square = 0;
};

// The edges of the fewest tiles, both ends included. The seams keep as clear as that count allows of the lines
// between squares, whose crossings are what a calibration measures; within that, the tiles are of like length.
std::vector<double> PlaceSeams(const Span& span, int max_tile);

}  // namespace driftless::print
