#pragma once

// Controls the emulated GPU behind cuda_runtime.h. It is stricter than a real one:
//  - Queued work runs as late as it may, so a missing wait reads stale memory.
//  - New device, pinned and shared memory is poisoned, and allocations lie between guard zones.
//  - A barrier or shuffle that some threads miss, a launch over the limits, a pointer of the wrong kind, a copy that
//    overruns, an upload whose source changes in flight, and a graph that outlives its memory are all faults.
// After a fault every call fails, and cudaGetErrorString() describes it.

#include <cuda_runtime.h>

#include <cstdint>
#include <stdexcept>

namespace driftless::emulator {

// NaN as a float, and -1 as an int.
inline constexpr std::uint8_t kPoison = 0xFF;

// Of blocks, of the warps in a block, and of the lanes in a warp.
enum class Order { kForward, kBackward, kShuffled };

struct Settings {
  Order order = Order::kForward;
  cudaError_t driver_status = cudaSuccess;
  int failing_call = -1;  // The call with this number, counted from 0, is a fault.
  int driver_version = CUDART_VERSION;
  cudaDeviceProp device{"emulated", 1, 9, 0};
  cudaError_t code_status = cudaSuccess;
  // May change a launch as it is queued, to make it go wrong in silence. Kernels are numbered as they first come.
  std::function<void(int kernel, KernelCall& call)> tamper;
  bool drops_last_row = false;  // Of each picture that is copied, in silence.
};

struct Counters {
  int calls = 0;  // Except those that release something.
  int allocations = 0;
  int waits = 0;
  int uploads = 0, downloads = 0;
  std::size_t downloaded_bytes = 0;
  int launches = 0;  // Of a kernel or a graph.
  int kernels = 0;   // Different ones.
  int live_resources = 0;
};

// Forgets any fault, and counts calls from 0 again.
void Reset(const Settings& settings = {});
Counters Count();

class Fault : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

}  // namespace driftless::emulator
