#pragma once

// The boundary between the host's compiler and nvcc. What lies behind it is C++17, for the sake of older toolkits.
// These functions queue work and return. All pointers are to device memory.

#include <cuda_runtime.h>

#include <cstdint>
#include <string>

#include "cuda/contract/types.h"
#include "cuda/cuda_error.h"

namespace driftless {

inline constexpr int kMaxSearchBlocks = 1024;

// `action` completes "the GPU could not ...".
inline void CheckCuda(cudaError_t status, const char* action) {
  if (status != cudaSuccess) {
    throw CudaError(std::string("the GPU could not ") + action + " (" + cudaGetErrorString(status) + ")");
  }
}

struct Bones {
  Affine camera_from_rest[kMaxBones];
};

// No initialisers, which shared memory forbids.
struct Score {
  float cost;
  int index;
};

// A mesh, with room for what a rendering derives from it.
struct MeshView {
  const MeshVertex* vertices;
  Float3* positions;
  Float2* cells;
  int vertex_count;
  const MeshTriangle* triangles;
  std::uint8_t* faces_camera;
  int triangle_count;
  const MeshEdge* edges;
  int edge_count;
};

// Room for a point on every edge. The count stays on the device, so nothing waits to learn it.
struct OutlineView {
  OutlinePoint* points;
  int* count;
};

void LaunchDistances(const Grid& grid, const std::uint8_t* mask, float* field, cudaStream_t stream);

// `crossings` is scratch space, an int a cell.
void LaunchRender(const Grid& grid, const MeshView& mesh, const Bones& bones, const Covers& covers, int* crossings,
                  std::uint8_t* silhouette, OutlineView outline, cudaStream_t stream);

// `best_by_block` is scratch space for kMaxSearchBlocks scores.
void LaunchSearch(const Grid& grid, const float* field, OutlineView outline, const Lattice& lattice,
                  Score* best_by_block, SearchResult* result, cudaStream_t stream);

void LaunchSums(const Grid& grid, const float* field, OutlineView outline, const PartOffsets& offsets,
                OutlineSums* result, cudaStream_t stream);

}  // namespace driftless
