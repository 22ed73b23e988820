#include <cuda_runtime.h>

#include <cstring>
#include <list>
#include <map>
#include <mutex>
#include <optional>
#include <string>

#include "tests/cuda/emulator/allocations.h"
#include "tests/cuda/emulator/emulator.h"
#include "tests/cuda/emulator/launcher.h"

struct EmulatedGraph {
  std::vector<driftless::emulator::KernelCall> kernels;
};

struct EmulatedGraphExec : EmulatedGraph {};

struct EmulatedStream {
  std::optional<EmulatedGraph> captured;
  std::vector<std::function<void()>> queued;
};

namespace driftless::emulator {
namespace {

std::recursive_mutex mutex;  // A reader and a tracker may both call.
Settings settings;
Counters counters;
std::map<std::uintptr_t, int> kernel_numbers;
std::string fault;
Allocations allocations;
std::list<EmulatedStream> streams;
std::list<EmulatedGraph> graphs;
std::list<EmulatedGraphExec> executables;

void Require(bool condition, const char* complaint) {
  if (!condition) throw Fault(complaint);
}

cudaError_t RecordFault(const std::function<void()>& action) {
  const std::lock_guard lock(mutex);
  try {
    action();
  } catch (const Fault& caught) {
    if (fault.empty()) fault = caught.what();
  }
  return fault.empty() ? cudaSuccess : cudaErrorLaunchFailure;
}

cudaError_t Call(const std::function<void()>& action) {
  return RecordFault([&] {
    Require(counters.calls++ != settings.failing_call, "injected failure");
    if (fault.empty()) action();
  });
}

void Queue(cudaStream_t stream, std::function<void()> work) {
  Require(stream != nullptr, "work was given to the default stream");
  Require(!stream->captured, "only kernels are emulated in a graph");
  stream->queued.push_back(std::move(work));
}

void Drain(EmulatedStream& stream) {
  for (const auto& work : std::exchange(stream.queued, {})) {
    if (fault.empty()) RecordFault(work);
  }
}

cudaError_t Allocate(void** memory, std::size_t bytes, Space space) {
  return Call([&] {
    ++counters.allocations;
    *memory = allocations.Allocate(bytes, space);
  });
}

// As on a device, freeing waits for queued work.
cudaError_t Free(void* memory, Space space) {
  const std::lock_guard lock(mutex);
  for (EmulatedStream& stream : streams) Drain(stream);
  return RecordFault([&] { allocations.Free(memory, space); });
}

bool Fits(dim3 size, dim3 limit) {
  return size.x >= 1 && size.y >= 1 && size.z >= 1 && size.x <= limit.x && size.y <= limit.y && size.z <= limit.z;
}

void QueueChecked(KernelCall call, cudaStream_t stream) {
  for (const void* pointer : call.pointer_arguments) {
    Require(allocations.SpaceOf(pointer, 0) == Space::kDevice, "a kernel was given a host pointer");
  }
  const int number = kernel_numbers.emplace(call.kernel, kernel_numbers.size()).first->second;
  if (settings.tamper) settings.tamper(number, call);
  Queue(stream, [queued_call = std::move(call)] {
    RunKernel(queued_call, settings.order);
    allocations.CheckGuards();
  });
}

template <typename Resource>
cudaError_t Destroy(std::list<Resource>& resources, const Resource* resource) {
  return RecordFault([&] { resources.remove_if([&](const Resource& other) { return &other == resource; }); });
}

}  // namespace

void Reset(const Settings& new_settings) {
  settings = new_settings;
  counters = {};
  kernel_numbers.clear();
  fault.clear();
}

Counters Count() {
  counters.live_resources = allocations.Live() + static_cast<int>(streams.size() + graphs.size() + executables.size());
  counters.kernels = static_cast<int>(kernel_numbers.size());
  return counters;
}

cudaError_t LoadCode() {
  return settings.code_status != cudaSuccess ? settings.code_status : Call([] {});
}

cudaError_t QueueKernel(KernelCall call, cudaStream_t stream) {
  return Call([&] {
    Require(Fits(call.blocks, {0x7FFFFFFF, 65535, 65535}), "the number of blocks is outside the limits");
    Require(Fits(call.threads, {1024, 1024, 64}) && call.threads.x * call.threads.y * call.threads.z <= 1024,
            "the number of threads is outside the limits");
    Require(call.argument_bytes <= 4096, "the size of the arguments is outside the limits");
    if (stream != nullptr && stream->captured) return stream->captured->kernels.push_back(std::move(call));
    ++counters.launches;
    QueueChecked(std::move(call), stream);
  });
}

}  // namespace driftless::emulator

using namespace driftless::emulator;

const char* cudaGetErrorString(cudaError_t status) { return status == cudaSuccess ? "no error" : fault.c_str(); }

cudaError_t cudaDriverGetVersion(int* version) {
  *version = settings.driver_version;
  return cudaSuccess;
}

cudaError_t cudaGetDeviceCount(int* count) {
  if (settings.driver_status != cudaSuccess) return settings.driver_status;
  return Call([&] { *count = 1; });
}

cudaError_t cudaGetDeviceProperties(cudaDeviceProp* properties, int /*device*/) {
  return Call([&] { *properties = settings.device; });
}

cudaError_t cudaMalloc(void** memory, std::size_t bytes) { return Allocate(memory, bytes, Space::kDevice); }
cudaError_t cudaMallocHost(void** memory, std::size_t bytes) { return Allocate(memory, bytes, Space::kPinned); }
cudaError_t cudaFree(void* memory) { return Free(memory, Space::kDevice); }
cudaError_t cudaFreeHost(void* memory) { return Free(memory, Space::kPinned); }

cudaError_t cudaStreamCreateWithFlags(cudaStream_t* stream, unsigned /*flags*/) {
  return Call([&] { *stream = &streams.emplace_back(); });
}

cudaError_t cudaStreamDestroy(cudaStream_t stream) {
  const std::lock_guard lock(mutex);
  Drain(*stream);
  return Destroy(streams, stream);
}

cudaError_t cudaStreamSynchronize(cudaStream_t stream) {
  return Call([&] {
    Require(!stream->captured, "a stream was waited for while it was captured");
    ++counters.waits;
    Drain(*stream);
  });
}

cudaError_t cudaMemcpyAsync(void* to, const void* from, std::size_t bytes, cudaMemcpyKind kind, cudaStream_t stream) {
  return Call([&] {
    const bool is_upload = kind == cudaMemcpyHostToDevice;
    Require((allocations.SpaceOf(to, bytes) == Space::kDevice) == is_upload &&
                (allocations.SpaceOf(from, bytes) == Space::kDevice) != is_upload,
            "a copy mixes up host and device pointers");
    ++(is_upload ? counters.uploads : counters.downloads);
    if (!is_upload) counters.downloaded_bytes += bytes;
    const std::string as_queued(static_cast<const char*>(from), is_upload ? bytes : 0);
    Queue(stream, [=] {
      Require(std::memcmp(from, as_queued.data(), as_queued.size()) == 0, "an upload's source changed in flight");
      std::memcpy(to, from, bytes);
    });
  });
}

cudaError_t cudaMemcpy2DAsync(void* to, std::size_t to_pitch, const void* from, std::size_t from_pitch,
                              std::size_t width, std::size_t height, cudaMemcpyKind kind, cudaStream_t stream) {
  return Call([&] {
    Require(kind == cudaMemcpyDefault && height > 0 && width <= std::min(to_pitch, from_pitch),
            "rows do not fit their pitch");
    allocations.SpaceOf(to, (height - 1) * to_pitch + width);
    allocations.SpaceOf(from, (height - 1) * from_pitch + width);
    Queue(stream, [=] {
      for (std::size_t row = 0; row < height - (settings.drops_last_row ? 1 : 0); ++row)
        std::memcpy(static_cast<char*>(to) + row * to_pitch, static_cast<const char*>(from) + row * from_pitch, width);
    });
  });
}

cudaError_t cudaMemsetAsync(void* memory, int value, std::size_t bytes, cudaStream_t stream) {
  return Call([&] {
    Require(allocations.SpaceOf(memory, bytes) == Space::kDevice, "a fill was given a host pointer");
    Queue(stream, [=] { std::memset(memory, value, bytes); });
  });
}

cudaError_t cudaStreamBeginCapture(cudaStream_t stream, cudaStreamCaptureMode /*mode*/) {
  return Call([&] { stream->captured.emplace(); });
}

cudaError_t cudaStreamEndCapture(cudaStream_t stream, cudaGraph_t* graph) {
  return Call([&] {
    Require(stream->captured.has_value(), "a capture ended that had not begun");
    *graph = &graphs.emplace_back(*std::exchange(stream->captured, {}));
  });
}

cudaError_t cudaGraphInstantiateWithFlags(cudaGraphExec_t* executable, cudaGraph_t graph, std::uint64_t /*flags*/) {
  return Call([&] { *executable = &executables.emplace_back(EmulatedGraphExec{*graph}); });
}

cudaError_t cudaGraphLaunch(cudaGraphExec_t executable, cudaStream_t stream) {
  return Call([&] {
    ++counters.launches;
    for (const KernelCall& call : executable->kernels) QueueChecked(call, stream);
  });
}

cudaError_t cudaGraphDestroy(cudaGraph_t graph) { return Destroy(graphs, graph); }
cudaError_t cudaGraphExecDestroy(cudaGraphExec_t executable) { return Destroy(executables, executable); }
