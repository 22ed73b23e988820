#pragma once

// Owners of the CUDA runtime's resources. They ignore errors on release, when nothing is left to save.

#include <cuda_runtime.h>

#include <algorithm>
#include <cstddef>
#include <memory>
#include <type_traits>
#include <utility>

#include "cuda/kernels/launches.h"

namespace driftless {

struct FreeOnDevice {
  void operator()(void* memory) const { cudaFree(memory); }
};

struct FreePinned {
  void operator()(void* memory) const { cudaFreeHost(memory); }
};

// Memory that grows to the most that has been asked of it.
template <typename Free>
class Arena {
 public:
  // Returns whether it has moved, and so lost what it held. No queued work may be using it.
  bool Reserve(std::size_t bytes) {
    if (memory_ && bytes <= size_) return false;
    memory_.reset();
    size_ = std::max<std::size_t>(bytes + bytes / 2, 1);
    void* memory = nullptr;
    if constexpr (std::is_same_v<Free, FreePinned>) {
      CheckCuda(cudaMallocHost(&memory, size_), "pin host memory");
    } else {
      CheckCuda(cudaMalloc(&memory, size_), "allocate memory");
    }
    memory_.reset(static_cast<std::byte*>(memory));
    return true;
  }

  std::size_t size() const { return size_; }
  template <typename T = std::byte>
  T* At(std::size_t offset = 0) const {
    return reinterpret_cast<T*>(memory_.get() + offset);
  }

 private:
  std::unique_ptr<std::byte, Free> memory_;
  std::size_t size_ = 0;
};

using DeviceArena = Arena<FreeOnDevice>;
// Host memory that the GPU copies to and from while the CPU goes on.
using PinnedArena = Arena<FreePinned>;

// Shares out an arena before it is known how large that must be.
struct Carver {
  // Returns the offset of room for `count`.
  template <typename T>
  std::size_t Take(std::size_t count) {
    constexpr std::size_t kAlignment = 128;
    return std::exchange(bytes, bytes + (count * sizeof(T) + kAlignment - 1) / kAlignment * kAlignment);
  }

  std::size_t bytes = 0;
};

struct DestroyGraph {
  void operator()(cudaGraph_t graph) const { cudaGraphDestroy(graph); }
  void operator()(cudaGraphExec_t graph) const { cudaGraphExecDestroy(graph); }
};

// Kernels that start with one call.
using Graph = std::unique_ptr<std::remove_pointer_t<cudaGraphExec_t>, DestroyGraph>;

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

  // Between any two places.
  void CopyRowsAsync(std::uint8_t* to, std::size_t stride, const Plane& from, int row_bytes, int rows) {
    CheckCuda(cudaMemcpy2DAsync(to, stride, from.pixels, from.stride, row_bytes, rows, cudaMemcpyDefault, stream_),
              "copy a picture");
  }

  void ClearAsync(const DeviceArena& arena) {
    CheckCuda(cudaMemsetAsync(arena.At(), 0, arena.size(), stream_), "clear its memory");
  }

  // Of what `queue_work()` gives this stream, none of which runs now.
  template <typename QueueWork>
  Graph Capture(QueueWork queue_work) {
    CheckCuda(cudaStreamBeginCapture(stream_, cudaStreamCaptureModeThreadLocal), "begin a graph");
    queue_work();
    cudaGraph_t captured = nullptr;
    CheckCuda(cudaStreamEndCapture(stream_, &captured), "end a graph");
    const std::unique_ptr<std::remove_pointer_t<cudaGraph_t>, DestroyGraph> owner(captured);
    cudaGraphExec_t graph = nullptr;
    CheckCuda(cudaGraphInstantiateWithFlags(&graph, captured, 0), "prepare a graph");
    return Graph(graph);
  }
  void LaunchAsync(const Graph& graph) { CheckCuda(cudaGraphLaunch(graph.get(), stream_), "start a graph"); }

  void Wait() { CheckCuda(cudaStreamSynchronize(stream_), "finish its work"); }

 private:
  void CopyAsync(void* to, const void* from, std::size_t bytes, cudaMemcpyKind kind) {
    if (bytes > 0) CheckCuda(cudaMemcpyAsync(to, from, bytes, kind, stream_), "copy memory");
  }

  cudaStream_t stream_ = nullptr;
};

}  // namespace driftless
