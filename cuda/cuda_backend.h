#pragma once

#include <memory>

#include "cuda/contract/backend.h"
#include "cuda/cuda_error.h"

namespace driftless {

// Throws CudaError in a build without CUDA, and on a machine with no driver or no device that can run the kernels.
//
// The back end's calls throw CudaError when the GPU fails, after which it is of no further use, and
// std::invalid_argument for input outside the contract's limits.
std::unique_ptr<ChamferBackend> MakeCudaBackend();

// What no work on the GPU can beat.
struct GpuLimits {
  double launch_s = 0;  // To start a graph of one empty kernel, and wait for it.
  double upload_bytes_per_s = 0;
  double memory_bytes_per_s = 0;
};

// By moving this many bytes. Throws CudaError.
GpuLimits MeasureGpuLimits(std::size_t bytes);

}  // namespace driftless
