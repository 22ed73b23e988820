#pragma once

// Owners of the CUDA runtime's resources. They ignore errors on release, when nothing is left to save.

#include <cuda_runtime.h>

#include <algorithm>
#include <cstddef>
#include <memory>

#include "cuda/kernels/launches.h"

namespace driftless {

struct FreeOnDevice {
  void operator()(void* memory) const { cudaFree(memory); }
};

struct FreePinned {
  void operator()(void* memory) const { cudaFreeHost(memory); }
};

template <typename T>
using DeviceMemory = std::unique_ptr<T, FreeOnDevice>;

// Host memory that the GPU copies to and from while the CPU goes on.
template <typename T>
using PinnedMemory = std::unique_ptr<T, FreePinned>;

template <typename T>
DeviceMemory<T> AllocateOnDevice(std::size_t count) {
  void* memory = nullptr;
  CheckCuda(cudaMalloc(&memory, std::max<std::size_t>(count, 1) * sizeof(T)), "allocate memory");
  return DeviceMemory<T>(static_cast<T*>(memory));
}

template <typename T>
PinnedMemory<T> AllocatePinned(std::size_t count) {
  void* memory = nullptr;
  CheckCuda(cudaMallocHost(&memory, count * sizeof(T)), "pin host memory");
  return PinnedMemory<T>(static_cast<T*>(memory));
}

class Stream {
 public:
  Stream() { CheckCuda(cudaStreamCreateWithFlags(&stream_, cudaStreamNonBlocking), "create a stream"); }
  Stream(const Stream&) = delete;
  Stream& operator=(const Stream&) = delete;
  ~Stream() {
    cudaStreamSynchronize(stream_);
    cudaStreamDestroy(stream_);
  }

  cudaStream_t Handle() const { return stream_; }

  // The host's side of a copy must be left alone until Wait() returns.
  template <typename T>
  void UploadAsync(T* device, const T* host, std::size_t count) {
    CopyAsync(device, host, count * sizeof(T), cudaMemcpyHostToDevice);
  }
  template <typename T>
  void DownloadAsync(T* host, const T* device, std::size_t count) {
    CopyAsync(host, device, count * sizeof(T), cudaMemcpyDeviceToHost);
  }

  void Wait() { CheckCuda(cudaStreamSynchronize(stream_), "finish its work"); }

 private:
  void CopyAsync(void* to, const void* from, std::size_t bytes, cudaMemcpyKind kind) {
    if (bytes > 0) CheckCuda(cudaMemcpyAsync(to, from, bytes, kind, stream_), "copy memory");
  }

  cudaStream_t stream_ = nullptr;
};

}  // namespace driftless
