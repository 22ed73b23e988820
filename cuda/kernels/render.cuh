#pragma once

// From bones to outline points, in the order of launch.

#include <cstdint>

#include "cuda/contract/formulas.h"
#include "cuda/kernels/launches.h"
#include "cuda/kernels/warp.cuh"

namespace driftless {

inline constexpr int kOutlineWarps = 32;
inline constexpr int kOutlineThreads = kOutlineWarps * kWarpSize;

// The bones travel with the launch, so there is no upload to wait for.
static __global__ void SkinVertices(const MeshVertex* vertices, int count, const __grid_constant__ Bones bones,
                                    Lens lens, Float3* positions, Float2* cells) {
  const int index = ThreadInLaunch();
  if (index >= count) return;
  const Float3 position = Skin(vertices[index], bones.camera_from_rest);
  positions[index] = position;
  cells[index] = Project(lens, position);
}

// Decided once for each triangle: if its edges disagreed, the contour would not close.
static __global__ void FaceTriangles(const MeshTriangle* triangles, int count, const Float2* cells,
                                     std::uint8_t* faces_camera) {
  const int index = ThreadInLaunch();
  if (index >= count) return;
  const MeshTriangle triangle = triangles[index];
  faces_camera[index] = FacesCamera(cells[triangle.corners[0]], cells[triangle.corners[1]], cells[triangle.corners[2]]);
}

// Whether the edge is on the contour. If so, `from` and `to` run as in its triangle that faces the camera.
__device__ inline bool DirectContour(const MeshEdge& edge, const std::uint8_t* faces_camera, int& from, int& to) {
  const bool forward = faces_camera[edge.forward_triangle] != 0;
  const bool backward = faces_camera[edge.backward_triangle] != 0;
  from = forward ? edge.from : edge.to;
  to = forward ? edge.to : edge.from;
  return forward != backward;
}

// Integer additions commute, so the order of the atomics does not show.
static __global__ void DrawContour(const MeshEdge* edges, int count, const std::uint8_t* faces_camera,
                                   const Float2* cells, Grid grid, int* crossings) {
  const int index = ThreadInLaunch();
  int from = 0, to = 0;
  if (index >= count || !DirectContour(edges[index], faces_camera, from, to)) return;
  const int width = grid.width;
  ForEachCrossing(grid, cells[from], cells[to],
                  [=](int row, int column, int change) { atomicAdd(crossings + row * width + column, change); });
}

// A warp for each row.
static __global__ void FillRows(const int* crossings, int width, int height, std::uint8_t* silhouette) {
  const int row = ThreadInLaunch() / kWarpSize;
  if (row >= height) return;
  int carried = 0;
  for (int first = 0; first < width; first += kWarpSize) {
    const int column = first + Lane();
    const int winding = carried + PrefixSum(column < width ? crossings[row * width + column] : 0);
    if (column < width) silhouette[row * width + column] = winding > 0;
    carried = FromLastLane(winding);
  }
}

// One block, which keeps the points in the order of the edges.
static __global__ void __launch_bounds__(kOutlineThreads)
    CollectOutline(const MeshEdge* edges, int count, const std::uint8_t* faces_camera, const Float3* positions,
                   const Float2* cells, Grid grid, const std::uint8_t* silhouette,
                   const __grid_constant__ Covers covers, OutlinePoint* points, int* point_count) {
  static_assert(kOutlineWarps == kWarpSize, "each lane adds up one warp's count");
  __shared__ int kept_by_warp[kOutlineWarps];
  int written = 0;
  for (int first = 0; first < count; first += kOutlineThreads) {
    const int index = first + ThreadInBlock();
    int from = 0, to = 0;
    OutlinePoint point;
    const bool keep = index < count && DirectContour(edges[index], faces_camera, from, to) &&
                      MakeOutlinePoint(grid, silhouette, covers, positions[from], positions[to], cells[from], cells[to],
                                       edges[index].part, point);
    const unsigned keeping_lanes = __ballot_sync(kAllLanes, keep);
    if (Lane() == 0) kept_by_warp[WarpInBlock()] = __popc(keeping_lanes);
    __syncthreads();

    const int kept = kept_by_warp[Lane()];
    const int running_total = PrefixSum(kept);
    const int in_earlier_warps = __shfl_sync(kAllLanes, running_total - kept, WarpInBlock());
    const int in_earlier_lanes = __popc(keeping_lanes & ((1U << Lane()) - 1));
    if (keep) points[written + in_earlier_warps + in_earlier_lanes] = point;
    written += FromLastLane(running_total);
    __syncthreads();  // The next round overwrites the counts.
  }
  if (ThreadInBlock() == 0) *point_count = written;
}

}  // namespace driftless
