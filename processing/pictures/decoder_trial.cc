#include "processing/pictures/decoder_trial.h"

#include <fmt/format.h>

#include <algorithm>

namespace driftless {
namespace {

constexpr int kComparedFrames = 16;  // Enough for every kind.
constexpr int kTimedFrames = 48;     // Far more than the CPU's threads have decoded ahead.

bool HaveSamePixels(const PlaneView& a, const PlaneView& b) {
  for (int y = 0; y < a.size.height; ++y) {
    if (!std::equal(a.row(y), a.row(y) + a.size.width, b.row(y))) return false;
  }
  return true;
}

bool AreSame(const FrameView& a, const FrameView& b) {
  return a.time == b.time && a.size() == b.size() && a.encoding == b.encoding &&
         std::ranges::equal(a.planes, b.planes, HaveSamePixels);
}

}  // namespace

std::optional<std::string> ObjectionToGpu(const PictureOpener& open, Thinning thinning,
                                          const BackendChoice& backend) try {
  // Unthinned, as a GPU deblocks every frame.
  const std::unique_ptr gpu = open({.gpu = backend.make_store()}), cpu = open({});
  for (int index = 0; index < kComparedFrames; ++index) {
    const std::optional<FrameView> found = gpu->Next(), expected = cpu->Next();
    if (found.has_value() != expected.has_value() || (found && !AreSame(*found, *expected)))
      return "the GPU gives other pixels";
  }
  if (!backend.must_be_faster) return std::nullopt;
  const auto frame_ms = [&](std::shared_ptr<PictureStore> store) {
    const std::unique_ptr reader = open({.thinning = thinning, .gpu = std::move(store)});
    return 1000.0 / kTimedFrames * MedianSeconds(0, [&] {
             for (int index = 0; index < kTimedFrames && reader->Next(); ++index) continue;
           });
  };
  const double gpu_ms = frame_ms(backend.make_store()), cpu_ms = frame_ms(nullptr);
  if (gpu_ms < cpu_ms) return std::nullopt;
  return fmt::format("a frame takes it {:.2f} ms, and the GPU {:.2f} ms", cpu_ms, gpu_ms);
} catch (const CudaError& error) {
  return error.what();
}

}  // namespace driftless
