#include "cuda/kernels/launches.h"

#include <algorithm>

#include "cuda/kernels/distance.cuh"
#include "cuda/kernels/network.cuh"
#include "cuda/kernels/refine.cuh"
#include "cuda/kernels/render.cuh"
#include "cuda/kernels/search.cuh"
#include "cuda/kernels/segment.cuh"

namespace driftless {
namespace {

// Unlike <<<>>>, this is plain C++, which the tests can compile for the CPU, and it returns its own error.
template <typename... Parameters>
void Launch(void (*kernel)(Parameters...), dim3 blocks, int threads, cudaStream_t stream, Parameters... arguments) {
  void* addresses[] = {&arguments...};
  // CUDA 12.2 takes a `const T*`, and cannot deduce a function from that.
  CheckCuda(cudaLaunchKernel<void(Parameters...)>(kernel, blocks, dim3(threads), addresses, 0, stream),
            "start a kernel");
}

}  // namespace

__global__ void DoNothing(int /*unused*/) {}

int BlocksPerJob(int job_count, int multiprocessors) {
  return std::max(kBlocksPerMultiprocessor * multiprocessors / job_count, 2);
}

cudaError_t LoadKernels() {
  cudaFuncAttributes attributes{};
  return cudaFuncGetAttributes(&attributes, RefineBest);  // All are built for the same GPUs.
}

void LaunchFit(DeviceJob* jobs, int job_count, int multiprocessors, cudaStream_t stream) {
  const int blocks = BlocksPerJob(job_count, multiprocessors);
  const dim3 many(blocks, job_count), one(1, job_count);
  Launch(SampleCells, many, kBlockThreads, stream, jobs);
  Launch(ClassifyCells, many, kBlockThreads, stream, jobs);
  Launch(TakeMajority, many, kBlockThreads, stream, jobs);
  Launch(TransformDistances, many, kBlockThreads, stream, jobs);
  Launch(DrawContour, one, kMeshThreads, stream, jobs);
  Launch(FillRows, many, kBlockThreads, stream, jobs);
  Launch(CollectOutline, one, kMeshThreads, stream, jobs);
  Launch(ScoreCandidates, many, kBlockThreads, stream, jobs);
  Launch(RefineBest, one, kRefineThreads, stream, jobs, blocks);
}

void LaunchCrop(const CropReading* crop, int side, float* rgb, cudaStream_t stream) {
  Launch(SampleCrop, (side * side + kBlockThreads - 1) / kBlockThreads, kBlockThreads, stream, crop, side, rgb);
}

void LaunchLayer(const DeviceLayer* layer, int values, int multiprocessors, cudaStream_t stream) {
  const int blocks = std::min((values + kBlockThreads - 1) / kBlockThreads, 2 * BlocksPerJob(1, multiprocessors));
  Launch(ComputeLayer, blocks, kBlockThreads, stream, layer);
}

void LaunchNothing(cudaStream_t stream) { Launch(DoNothing, 1, kWarpSize, stream, 0); }

}  // namespace driftless
