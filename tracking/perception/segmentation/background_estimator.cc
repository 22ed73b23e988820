#include "tracking/perception/segmentation/background_estimator.h"

#include <algorithm>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "tracking/perception/segmentation/background_estimator.cc"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace driftless::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;

// Finds the median bit by bit, by counting, which needs no branch.
template <typename Bytes>
void StoreMedians(Bytes d, const std::vector<const std::uint8_t*>& samples, std::size_t at, std::uint8_t* result) {
  const auto half = hn::Set(d, static_cast<std::uint8_t>(samples.size() / 2));
  auto median = hn::Zero(d);
  for (std::uint8_t bit = 128; bit > 0; bit /= 2) {
    const auto trial = hn::Or(median, hn::Set(d, bit));
    auto below = hn::Zero(d);
    for (const std::uint8_t* sample : samples) {
      below = hn::Add(below, hn::Min(hn::SaturatedSub(trial, hn::LoadU(d, sample + at)), hn::Set(d, 1)));
    }
    median = hn::IfThenElse(hn::Gt(below, half), median, trial);
  }
  hn::StoreU(median, d, result + at);
}

}  // namespace

void Medians(const std::vector<const std::uint8_t*>& samples, std::size_t count, std::uint8_t* result) {
  const hn::ScalableTag<std::uint8_t> d;
  std::size_t at = 0;
  for (; at + hn::Lanes(d) <= count; at += hn::Lanes(d)) StoreMedians(d, samples, at, result);
  for (; at < count; ++at) StoreMedians(hn::CappedTag<std::uint8_t, 1>(), samples, at, result);
}

}  // namespace driftless::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace driftless {

HWY_EXPORT(Medians);

namespace {

constexpr std::size_t kMemoryBytes = 128 << 20;
constexpr std::size_t kFewestSamples = 8;
constexpr std::size_t kMostSamples = 32;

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
    std::vector<const std::uint8_t*> planes(samples_.size());
    std::ranges::transform(samples_, planes.begin(), [&](const Frame& sample) { return sample.plane(plane).data(); });
    HWY_DYNAMIC_DISPATCH(Medians)(planes, background.plane(plane).size(), background.plane(plane).data());
  }
  return background;
}

}  // namespace driftless
#endif
