#pragma once

// The boundary between the host's compiler and nvcc. What lies behind it is C++17, for the sake of older toolkits.
// Its functions queue work and return. All pointers are to device memory.

#include <cuda_runtime.h>

#include <cstdint>
#include <string>

#include "cuda/contract/crop.h"
#include "cuda/contract/fit.h"
#include "cuda/contract/layer_rule.h"
#include "cuda/contract/shot_formulas.h"
#include "cuda/cuda_error.h"

namespace driftless {

// `action` completes "the GPU could not ...".
inline void CheckCuda(cudaError_t status, const char* action) {
  if (status != cudaSuccess) {
    throw CudaError(std::string("the GPU could not ") + action + " (" + cudaGetErrorString(status) + ")");
  }
}

// Masks have a bit for each cell, and each row begins a new word. Its spare bits mean nothing.
inline constexpr int kCellsPerWord = 32;

DRIFTLESS_FORMULA int WordsPerRow(const Grid& grid) { return (grid.width + kCellsPerWord - 1) / kCellsPerWord; }

struct MeshView {
  const MeshVertex* vertices = nullptr;
  const MeshTriangle* triangles = nullptr;
  const MeshEdge* edges = nullptr;
  int vertex_count = 0, triangle_count = 0, edge_count = 0;
};

// All that the kernels know of a job. They get nothing else, so one graph serves every batch of the same size.
struct DeviceJob {
  FitTerms terms;
  MeshView mesh;
  Shot shot;          // Its host's planes and its stage are not valid here.
  SampledShot cells;  // With nothing seen, the mask is given.

  std::uint8_t* sampled = nullptr;  // Where the cells that are seen go, if the frame is on the device.
  unsigned* votes = nullptr;        // The mask before its majority is taken.
  unsigned* mask = nullptr;
  float* field = nullptr;
  Float3* positions = nullptr;  // Of the vertices.
  Float2* projections = nullptr;
  std::uint8_t* faces_camera = nullptr;
  int* crossings = nullptr;  // One a cell, and all zero between batches.
  std::uint8_t* silhouette = nullptr;
  OutlinePoint* outline = nullptr;  // With room for a point on every edge.
  int point_count = 0;
  Score* best_by_block = nullptr;
  int least_cost_bits = 0x7F7FFFFF;  // Of a candidate so far. Floats that are not negative sort as their bits do.
  FitResult* result = nullptr;
};

struct DeviceLayer {
  LayerRule rule;
  const float *input, *second_input;
  const float *biases, *weights;  // The latter by tap, input channel and output channel.
  float* output;
};

// Enough to fill the GPU. A job needs room for as many scores.
int BlocksPerJob(int job_count, int multiprocessors);

// Fails if the program has no code for the GPU.
cudaError_t LoadKernels();

void LaunchFit(DeviceJob* jobs, int job_count, int multiprocessors, cudaStream_t stream);

void LaunchCrop(const CropReading* crop, int side, float* rgb, cudaStream_t stream);
void LaunchLayer(const DeviceLayer* layer, int values, int multiprocessors, cudaStream_t stream);

// A kernel that does nothing, to time what any launch costs.
void LaunchNothing(cudaStream_t stream);

}  // namespace driftless
