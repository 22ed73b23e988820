#pragma once

#include <cstddef>
#include <vector>

#include "tracking/perception/network/layer.h"

namespace driftless {

struct RowSource {
  int layer, row;  // The row may lie outside the tensor, and is then zeros.
};

// In the order in which the layer's kernel takes them.
std::vector<RowSource> SourcesOf(const Layer& layer, int row);

// The order in which rows are computed, and where they are kept. A wide tensor never exists whole: its rows are made as
// the next layers need them, in a ring that stays in the cache.
struct Schedule {
  struct Band {
    int layer, first_row, rows;
  };
  struct Ring {
    std::size_t offset = 0;
    int rows = 0;
  };

  explicit Schedule(const LayerGraph& graph);

  std::vector<Band> bands;
  std::vector<Ring> rings;  // Of each layer. Those that are in use at different times share their place.
  std::size_t floats = 0;
};

}  // namespace driftless
