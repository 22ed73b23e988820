#pragma once

#include <array>

#include "base/frame_view.h"

namespace driftless {

// About a thousand pixels, spread over the picture, that stand for the whole of it. Row by row.
inline constexpr int kSparseGridSide = 32;
inline constexpr int kSparsePixels = kSparseGridSide * kSparseGridSide;

template <typename Value>
using SparseGrid = std::array<Value, kSparsePixels>;

// Calls visit(x, y) at each of them. Both are even.
template <typename Visit>
void ForSparsePixels(ImageSize size, Visit visit) {
  for (int row = 0; row < kSparseGridSide; ++row) {
    for (int column = 0; column < kSparseGridSide; ++column) {
      visit((2 * column + 1) * size.width / (2 * kSparseGridSide) & ~1,
            (2 * row + 1) * size.height / (2 * kSparseGridSide) & ~1);
    }
  }
}

// Calls visit(neighbour) for the up to four of them beside `index`.
template <typename Visit>
void ForSparseNeighbours(int index, Visit visit) {
  if (index % kSparseGridSide > 0) visit(index - 1);
  if (index % kSparseGridSide < kSparseGridSide - 1) visit(index + 1);
  if (index >= kSparseGridSide) visit(index - kSparseGridSide);
  if (index < kSparsePixels - kSparseGridSide) visit(index + kSparseGridSide);
}

}  // namespace driftless
