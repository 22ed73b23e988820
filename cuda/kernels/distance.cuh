#pragma once

// The squared distance separates into a pass along rows and a pass along columns. Being truncated, it depends only on
// a halo around each tile, so one kernel makes both passes in shared memory.

#include <cstdint>

#include "cuda/contract/formulas.h"
#include "cuda/kernels/warp.cuh"

namespace driftless {

inline constexpr int kTileSide = kWarpSize;
inline constexpr int kTileWarps = 8;
inline constexpr int kTileThreads = kTileWarps * kWarpSize;
inline constexpr int kHaloRows = kTileSide + 2 * kDistanceRange;
static_assert(2 * kDistanceRange < kWarpSize, "a cell's neighbours in its row must fit in one word");

// Bit i of `row` is the cell kDistanceRange to the left of lane i's. Gives the squared distance from this lane's cell
// to the nearest set bit, truncated.
__device__ inline std::uint8_t SquaredGap(std::uint64_t row) {
  const auto window = static_cast<unsigned>(row >> Lane()) | 1U | (1U << (2 * kDistanceRange));
  const int right = __ffs(static_cast<int>(window >> kDistanceRange)) - 1;
  const int left = __clz(static_cast<int>(window << (31 - kDistanceRange)));
  const int gap = min(left, right);
  return static_cast<std::uint8_t>(gap * gap);
}

// A block for each tile, and a lane for each of its columns.
static __global__ void __launch_bounds__(kTileThreads)
    TransformDistances(const std::uint8_t* mask, int width, int height, float* field) {
  __shared__ std::uint8_t to_inside[kHaloRows][kTileSide];
  __shared__ std::uint8_t to_outside[kHaloRows][kTileSide];
  const int column = static_cast<int>(blockIdx.x) * kTileSide + Lane();
  const int top = static_cast<int>(blockIdx.y) * kTileSide;

  for (int halo_row = WarpInBlock(); halo_row < kHaloRows; halo_row += kTileWarps) {
    const int y = top - kDistanceRange + halo_row;
    std::uint64_t inside_bits = 0;
    std::uint64_t outside_bits = 0;
    for (int first_bit = 0; first_bit < 64; first_bit += kWarpSize) {
      const int x = column - kDistanceRange + first_bit;
      const bool exists = x >= 0 && x < width && y >= 0 && y < height;
      const bool inside = exists && mask[y * width + x] != 0;
      inside_bits |= std::uint64_t{__ballot_sync(kAllLanes, inside)} << first_bit;
      outside_bits |= std::uint64_t{__ballot_sync(kAllLanes, exists && !inside)} << first_bit;
    }
    to_inside[halo_row][Lane()] = SquaredGap(inside_bits);
    to_outside[halo_row][Lane()] = SquaredGap(outside_bits);
  }
  __syncthreads();

  if (column >= width) return;
  for (int tile_row = WarpInBlock(); tile_row < kTileSide && top + tile_row < height; tile_row += kTileWarps) {
    const int centre = tile_row + kDistanceRange;
    const bool inside = to_inside[centre][Lane()] == 0;
    const auto& to_other_kind = inside ? to_outside : to_inside;
    int least = kDistanceRange * kDistanceRange;
    for (int dy = -kDistanceRange; dy <= kDistanceRange; ++dy) {
      least = min(least, dy * dy + to_other_kind[centre + dy][Lane()]);
    }
    field[(top + tile_row) * width + column] = SignedDistance(least, inside);
  }
}

}  // namespace driftless
