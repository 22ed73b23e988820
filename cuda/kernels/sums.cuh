#pragma once

#include "cuda/contract/formulas.h"
#include "cuda/kernels/warp.cuh"

namespace driftless {

// A block of one warp for each part. Float atomics would make the result depend on their order.
static __global__ void __launch_bounds__(kWarpSize)
    SumParts(Grid grid, const float* field, const OutlinePoint* points, const int* point_count,
             const __grid_constant__ PartOffsets offsets, OutlineSums* result) {
  const auto part = static_cast<int>(blockIdx.x);
  const PartOffset offset = offsets.parts[part];
  const int count = *point_count;
  PartSums sums;
  for (int i = Lane(); i < count; i += kWarpSize) {
    const OutlinePoint point = points[i];
    if (point.part == part) AddPoint(grid, field, point, offset, offsets.residual_scale, sums);
  }

  static_assert(sizeof(PartSums) == sizeof(sums.hessian) + sizeof(sums.gradient) + 2 * sizeof(float),
                "every member must be summed");
  for (float& entry : sums.hessian) entry = SumOverLanes(entry, kWarpSize);
  for (float& entry : sums.gradient) entry = SumOverLanes(entry, kWarpSize);
  sums.seen_length = SumOverLanes(sums.seen_length, kWarpSize);
  sums.matched_length = SumOverLanes(sums.matched_length, kWarpSize);
  if (Lane() == 0) result->parts[part] = sums;
}

}  // namespace driftless
