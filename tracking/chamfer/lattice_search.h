#pragma once

#include <span>
#include <vector>

#include "cuda/contract/types.h"

namespace driftless {

// Outline points, one array a field, padded to whole vectors with points of no length.
struct OutlineColumns {
  std::vector<float> x, y, z, normal_x, normal_y, length;
};

// Scores every candidate of a lattice, a vector of outline points at a time.
class LatticeSearch {
 public:
  void Reserve(std::size_t max_points);
  SearchResult Run(const Grid& grid, const float* field, std::span<const OutlinePoint> outline, const Lattice& lattice);

 private:
  OutlineColumns points_;
};

}  // namespace driftless
