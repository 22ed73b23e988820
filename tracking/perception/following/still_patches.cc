#include "tracking/perception/following/still_patches.h"

#include <algorithm>
#include <numeric>

namespace driftless {

StillPatches::Levels StillPatches::Cut(const PlaneView& luma, const Eigen::Vector2i& corner) {
  Levels levels;
  for (int row = 0; row < kRows; ++row)
    std::copy_n(luma.row(corner.y() + row * Landmark::kSide / kRows) + corner.x(), Landmark::kSide,
                &levels[row * Landmark::kSide]);
  return levels;
}

void StillPatches::Keep(const PlaneView& luma, std::span<const LandmarkSight> sights) {
  const Eigen::Array2i last(luma.size.width - Landmark::kSide, luma.size.height - Landmark::kSide);
  count_ = std::min(sights.size(), patches_.size());
  for (std::size_t index = 0; index < count_; ++index) {
    const Eigen::Array2i middle = sights[index * sights.size() / count_].pixel.cast<int>();
    const Eigen::Vector2i corner = (middle - Landmark::kSide / 2).min(last).max(0);
    patches_[index] = {corner, Cut(luma, corner)};
  }
}

bool StillPatches::AreIn(const PlaneView& luma) const {
  constexpr int kMostChange = sizeof(Levels);  // A level a pixel.
  const auto changed = std::ranges::count_if(std::span(patches_).first(count_), [&](const auto& patch) {
    const Levels now = Cut(luma, patch.first);
    return std::transform_reduce(now.begin(), now.end(), patch.second.begin(), 0, std::plus(),
                                 [](int a, int b) { return std::abs(a - b); }) > kMostChange;
  });
  return 4 * static_cast<std::size_t>(changed) < count_;  // People may cover some.
}

}  // namespace driftless
