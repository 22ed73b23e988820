#include "calibration/print/seams.h"

#include <algorithm>
#include <cmath>

namespace driftless::print {
namespace {

constexpr double kAmpleClearance = 30;

int CountTiles(const Span& span, int max_tile) {
  return static_cast<int>(std::ceil((span.end - span.start) / max_tile - 1e-9));
}

// Each tile is as long as it can be, up to `reach`.
std::vector<double> GreedyEdges(const Span& span, int reach, int clearance) {
  std::vector<double> edges{span.start};
  for (int tiles = CountTiles(span, reach); tiles > 0; tiles = CountTiles({edges.back(), span.end}, reach)) {
    double seam = edges.back() + reach;
    while (tiles > 1 && std::abs(std::remainder(seam, span.square)) < clearance) --seam;
    edges.push_back(tiles > 1 ? seam : span.end);
  }
  return edges;
}

}  // namespace

std::vector<double> PlaceSeams(const Span& span, int max_tile) {
  const int count = CountTiles(span, max_tile);
  if (count == 1) return {span.start, span.end};
  const int even = static_cast<int>((span.end - span.start) / count);
  for (int clearance = static_cast<int>(std::min(kAmpleClearance, span.square / 4)); clearance > 0; --clearance) {
    for (int reach = even; reach <= max_tile; ++reach) {
      std::vector<double> edges = GreedyEdges(span, reach, clearance);
      if (std::ssize(edges) == count + 1) return edges;
    }
  }
  return GreedyEdges(span, max_tile, 0);
}

}  // namespace driftless::print
