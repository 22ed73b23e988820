#include "cuda/cuda_backend.h"
#include "cuda/resources.h"
#include "cuda/stopwatch.h"

namespace driftless {

GpuLimits MeasureGpuLimits(std::size_t bytes) {
  constexpr double kSeconds = 0.1;
  PinnedArena host;
  DeviceArena device;
  host.Reserve(bytes);
  device.Reserve(bytes);
  std::fill_n(host.At(), bytes, std::byte{});
  Stream stream;
  const Graph nothing = stream.Capture([&] { LaunchNothing(stream.Handle()); });
  const auto seconds_for = [&](auto queue_work) {
    return MedianSeconds(kSeconds, [&] {
      queue_work();
      stream.Wait();
    });
  };
  return {seconds_for([&] { stream.LaunchAsync(nothing); }),
          bytes / seconds_for([&] { stream.UploadAsync(device.At(), host.At(), bytes); }),
          device.size() / seconds_for([&] { stream.ClearAsync(device); })};
}

}  // namespace driftless
