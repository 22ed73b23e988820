#include "tracking/segmentation/background_estimator.h"

#include <algorithm>

namespace driftless {
namespace {

constexpr std::size_t kMemoryBytes = 128 << 20;
constexpr std::size_t kFewestSamples = 8;
constexpr std::size_t kMostSamples = 32;
constexpr std::size_t kBlock = 2048;

// Finds the median bit by bit, by counting: unlike sorting, that vectorises.
void MedianOfBlock(const std::vector<Frame>& samples, int plane, std::size_t start, std::size_t count,
                   std::uint8_t* result) {
  std::array<std::uint8_t, kBlock> median{};
  const auto half = static_cast<std::uint8_t>(samples.size() / 2);
  for (std::uint8_t bit = 128; bit > 0; bit /= 2) {
    std::array<std::uint8_t, kBlock> below{};
    for (const Frame& sample : samples) {
      const std::uint8_t* values = sample.plane(plane).data() + start;
      for (std::size_t i = 0; i < count; ++i)
        below[i] += values[i] < static_cast<std::uint8_t>(median[i] | bit) ? 1 : 0;
    }
    for (std::size_t i = 0; i < count; ++i) median[i] |= below[i] <= half ? bit : 0;
  }
  std::copy_n(median.begin(), count, result);
}

}  // namespace

bool BackgroundEstimator::Add(const FrameView& frame) {
  if (frames_seen_++ % spacing_ != 0) return false;
  const std::size_t frame_bytes = static_cast<std::size_t>(frame.size().width) * frame.size().height * 3 / 2;
  if (samples_.size() == std::clamp(kMemoryBytes / frame_bytes / 2 * 2, kFewestSamples, kMostSamples)) {
    for (std::size_t i = 1; i < samples_.size() / 2; ++i) samples_[i] = std::move(samples_[2 * i]);
    samples_.erase(samples_.begin() + std::ssize(samples_) / 2, samples_.end());
    spacing_ *= 2;
  }
  samples_.emplace_back(frame);
  return true;
}

Frame BackgroundEstimator::Estimate() const {
  Frame background = samples_.front();
  for (int plane = 0; plane < 3; ++plane) {
    std::vector<std::uint8_t>& pixels = background.plane(plane);
    for (std::size_t start = 0; start < pixels.size(); start += kBlock) {
      MedianOfBlock(samples_, plane, start, std::min(kBlock, pixels.size() - start), &pixels[start]);
    }
  }
  return background;
}

}  // namespace driftless
