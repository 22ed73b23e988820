#pragma once

// Stands in for NVIDIA's header, so that the kernels and their host code compile unchanged for the CPU.
// It has only what they use. emulator.h says which faults it finds.

#include <bit>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <source_location>
#include <tuple>
#include <type_traits>
#include <utility>
#include <vector>

// NOLINTBEGIN(readability-identifier-naming): the names are CUDA's.

#define CUDART_VERSION 12090

#ifndef __global__
#define __global__
#endif
#define __device__
#define __launch_bounds__(...)
// Blocks run one at a time, so they can take turns with a static. The section lets the launcher poison it in between.
#define __shared__ static __attribute__((section("emulated_shared")))

struct dim3 {
  dim3(unsigned width = 1, unsigned height = 1, unsigned depth = 1) : x(width), y(height), z(depth) {}
  unsigned x, y, z;
};

extern dim3 threadIdx, blockIdx, blockDim, gridDim;

enum cudaError_t {
  cudaSuccess,
  cudaErrorCompatNotSupportedOnDevice,
  cudaErrorInsufficientDriver,
  cudaErrorInvalidDeviceFunction,
  cudaErrorLaunchFailure,
  cudaErrorNoDevice,
  cudaErrorNoKernelImageForDevice,
  cudaErrorStubLibrary,
  cudaErrorSystemDriverMismatch,
  cudaErrorUnknown,
  cudaErrorUnsupportedPtxVersion,
};
enum cudaMemcpyKind { cudaMemcpyHostToDevice, cudaMemcpyDeviceToHost, cudaMemcpyDefault };
inline constexpr unsigned cudaStreamNonBlocking = 1;
enum cudaStreamCaptureMode { cudaStreamCaptureModeThreadLocal };
using cudaStream_t = struct EmulatedStream*;
using cudaGraph_t = struct EmulatedGraph*;
using cudaGraphExec_t = struct EmulatedGraphExec*;

struct cudaDeviceProp {
  char name[256];
  int multiProcessorCount;
  int major, minor;
};

struct cudaFuncAttributes {};

const char* cudaGetErrorString(cudaError_t status);
cudaError_t cudaDriverGetVersion(int* version);
cudaError_t cudaGetDeviceCount(int* count);
cudaError_t cudaGetDeviceProperties(cudaDeviceProp* properties, int device);
cudaError_t cudaMalloc(void** memory, std::size_t bytes);
cudaError_t cudaMallocHost(void** memory, std::size_t bytes);
cudaError_t cudaFree(void* memory);
cudaError_t cudaFreeHost(void* memory);
cudaError_t cudaStreamCreateWithFlags(cudaStream_t* stream, unsigned flags);
cudaError_t cudaStreamDestroy(cudaStream_t stream);
cudaError_t cudaStreamSynchronize(cudaStream_t stream);
cudaError_t cudaMemcpyAsync(void* to, const void* from, std::size_t bytes, cudaMemcpyKind kind, cudaStream_t stream);
cudaError_t cudaMemcpy2DAsync(void* to, std::size_t to_pitch, const void* from, std::size_t from_pitch,
                              std::size_t width, std::size_t height, cudaMemcpyKind kind, cudaStream_t stream);
cudaError_t cudaMemsetAsync(void* memory, int value, std::size_t bytes, cudaStream_t stream);
cudaError_t cudaStreamBeginCapture(cudaStream_t stream, cudaStreamCaptureMode mode);
cudaError_t cudaStreamEndCapture(cudaStream_t stream, cudaGraph_t* graph);
cudaError_t cudaGraphInstantiateWithFlags(cudaGraphExec_t* executable, cudaGraph_t graph, std::uint64_t flags);
cudaError_t cudaGraphLaunch(cudaGraphExec_t executable, cudaStream_t stream);
cudaError_t cudaGraphDestroy(cudaGraph_t graph);
cudaError_t cudaGraphExecDestroy(cudaGraphExec_t executable);

namespace driftless::emulator {

using Site = std::source_location;

struct KernelCall {
  std::uintptr_t kernel = 0;
  dim3 blocks, threads;
  std::size_t argument_bytes = 0;
  std::vector<const void*> pointer_arguments;
  std::function<void()> body;
};

template <typename... Parameters>
KernelCall Bind(void (*kernel)(Parameters...), dim3 blocks, dim3 threads, void** addresses) {
  KernelCall call{reinterpret_cast<std::uintptr_t>(kernel), blocks, threads, sizeof(std::tuple<Parameters...>)};
  const auto take = [&]<typename T>(std::type_identity<T>) {
    const T argument = *static_cast<T*>(*addresses++);
    if constexpr (std::is_pointer_v<T>) call.pointer_arguments.push_back(argument);
    return argument;
  };
  const std::tuple<Parameters...> arguments{take(std::type_identity<Parameters>{})...};
  call.body = [kernel, arguments] { std::apply(kernel, arguments); };
  return call;
}

cudaError_t LoadCode();
cudaError_t QueueKernel(KernelCall call, cudaStream_t stream);

// For device code. Exchange waits for the whole warp, and gives the 32 values that its lanes offered.
int CurrentLane();
const std::uint32_t* Exchange(unsigned lanes, std::uint32_t offer, Site site);
void Barrier(Site site);

template <typename T>
T Shuffle(unsigned lanes, T value, int source, Site site) {
  return std::bit_cast<T>(Exchange(lanes, std::bit_cast<std::uint32_t>(value), site)[source & 31]);
}

}  // namespace driftless::emulator

template <typename Kernel>
cudaError_t cudaFuncGetAttributes(cudaFuncAttributes* /*attributes*/, Kernel* /*kernel*/) {
  return driftless::emulator::LoadCode();
}

template <typename Kernel>
cudaError_t cudaLaunchKernel(Kernel* kernel, dim3 blocks, dim3 threads, void** addresses,
                             std::size_t /*dynamic_shared_bytes*/, cudaStream_t stream) {
  return driftless::emulator::QueueKernel(driftless::emulator::Bind(kernel, blocks, threads, addresses), stream);
}

inline void __syncthreads(std::source_location site = std::source_location::current()) {
  driftless::emulator::Barrier(site);
}

template <typename T>
T __shfl_sync(unsigned lanes, T value, int source, std::source_location site = std::source_location::current()) {
  return driftless::emulator::Shuffle(lanes, value, source, site);
}

template <typename T>
T __shfl_xor_sync(unsigned lanes, T value, int flip, std::source_location site = std::source_location::current()) {
  return driftless::emulator::Shuffle(lanes, value, driftless::emulator::CurrentLane() ^ flip, site);
}

template <typename T>
T __shfl_up_sync(unsigned lanes, T value, int delta, std::source_location site = std::source_location::current()) {
  const int lane = driftless::emulator::CurrentLane();
  return driftless::emulator::Shuffle(lanes, value, lane >= delta ? lane - delta : lane, site);
}

inline unsigned __ballot_sync(unsigned lanes, bool vote, std::source_location site = std::source_location::current()) {
  const std::uint32_t* votes = driftless::emulator::Exchange(lanes, vote ? 1 : 0, site);
  unsigned ballot = 0;
  for (int lane = 0; lane < 32; ++lane) ballot |= votes[lane] << lane;
  return ballot;
}

// Threads give way only at barriers and exchanges.
inline int atomicAdd(int* target, int value) { return std::exchange(*target, *target + value); }
inline int atomicMin(int* target, int value) { return std::exchange(*target, *target < value ? *target : value); }

inline int __float_as_int(float value) { return std::bit_cast<int>(value); }
inline float __int_as_float(int bits) { return std::bit_cast<float>(bits); }
inline int __popc(unsigned bits) { return std::popcount(bits); }
inline int __clz(int bits) { return std::countl_zero(static_cast<unsigned>(bits)); }
inline int __ffs(int bits) { return bits == 0 ? 0 : 1 + std::countr_zero(static_cast<unsigned>(bits)); }
inline int min(int a, int b) { return a < b ? a : b; }
inline int max(int a, int b) { return a > b ? a : b; }

// NOLINTEND(readability-identifier-naming)
