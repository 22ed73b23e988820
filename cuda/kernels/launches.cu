#include "cuda/kernels/launches.h"

#include <algorithm>

#include "cuda/kernels/distance.cuh"
#include "cuda/kernels/render.cuh"
#include "cuda/kernels/search.cuh"
#include "cuda/kernels/sums.cuh"

namespace driftless {
namespace {

constexpr int kThreads = 128;

template <typename T>
struct NotDeduced {
  using Type = T;
};

// Unlike <<<>>>, this is plain C++, which the tests can compile for the CPU, and it returns its own error.
template <typename... Parameters>
void Launch(void (*kernel)(Parameters...), dim3 blocks, int threads, cudaStream_t stream,
            typename NotDeduced<Parameters>::Type... arguments) {
  void* addresses[] = {&arguments...};
  CheckCuda(cudaLaunchKernel(kernel, blocks, dim3(threads), addresses, 0, stream), "start a kernel");
}

// At least one, because an empty launch is an error.
int BlocksFor(int items, int items_per_block) { return std::max((items + items_per_block - 1) / items_per_block, 1); }

// A small lattice needs a warp for each candidate to fill the GPU. A large one does so with a thread for each.
int LanesPerCandidate(int candidates) {
  int lanes = kWarpSize;
  while (lanes > 1 && candidates > kMaxSearchBlocks * kSearchThreads / lanes) lanes /= 2;
  return lanes;
}

}  // namespace

void LaunchDistances(const Grid& grid, const std::uint8_t* mask, float* field, cudaStream_t stream) {
  const dim3 tiles(BlocksFor(grid.width, kTileSide), BlocksFor(grid.height, kTileSide));
  Launch(TransformDistances, tiles, kTileThreads, stream, mask, grid.width, grid.height, field);
}

void LaunchRender(const Grid& grid, const MeshView& mesh, const Bones& bones, const Covers& covers, int* crossings,
                  std::uint8_t* silhouette, OutlineView outline, cudaStream_t stream) {
  CheckCuda(cudaMemsetAsync(crossings, 0, sizeof(int) * grid.width * grid.height, stream), "clear its memory");
  Launch(SkinVertices, BlocksFor(mesh.vertex_count, kThreads), kThreads, stream, mesh.vertices, mesh.vertex_count,
         bones, grid.lens, mesh.positions, mesh.cells);
  Launch(FaceTriangles, BlocksFor(mesh.triangle_count, kThreads), kThreads, stream, mesh.triangles, mesh.triangle_count,
         mesh.cells, mesh.faces_camera);
  Launch(DrawContour, BlocksFor(mesh.edge_count, kThreads), kThreads, stream, mesh.edges, mesh.edge_count,
         mesh.faces_camera, mesh.cells, grid, crossings);
  Launch(FillRows, BlocksFor(grid.height, kThreads / kWarpSize), kThreads, stream, crossings, grid.width, grid.height,
         silhouette);
  Launch(CollectOutline, 1, kOutlineThreads, stream, mesh.edges, mesh.edge_count, mesh.faces_camera, mesh.positions,
         mesh.cells, grid, silhouette, covers, outline.points, outline.count);
}

void LaunchSearch(const Grid& grid, const float* field, OutlineView outline, const Lattice& lattice,
                  Score* best_by_block, SearchResult* result, cudaStream_t stream) {
  const int candidates = CandidateCount(lattice);
  const int lanes = LanesPerCandidate(candidates);
  const int blocks = std::min(BlocksFor(candidates, kSearchThreads / lanes), kMaxSearchBlocks);
  Launch(ScoreCandidates, blocks, kSearchThreads, stream, grid, field, outline.points, outline.count, lattice, lanes,
         best_by_block);
  Launch(PickBest, 1, kSearchThreads, stream, best_by_block, blocks, lattice, result);
}

void LaunchSums(const Grid& grid, const float* field, OutlineView outline, const PartOffsets& offsets,
                OutlineSums* result, cudaStream_t stream) {
  Launch(SumParts, kMaxParts, kWarpSize, stream, grid, field, outline.points, outline.count, offsets, result);
}

}  // namespace driftless
