#pragma once

#include <span>

#include "tracking/perception/following/landmark.h"

namespace driftless {

// A few rows of pixels at some landmarks. Comparing them is quicker than finding those landmarks.
class StillPatches {
 public:
  void Keep(const PlaneView& luma, std::span<const LandmarkSight> sights);
  // Whether most are as they were kept. Noise, or a change of light, says no.
  bool AreIn(const PlaneView& luma) const;

 private:
  static constexpr int kRows = 4, kMostPatches = 32;
  using Levels = std::array<std::uint8_t, kRows * Landmark::kSide>;

  static Levels Cut(const PlaneView& luma, const Eigen::Vector2i& corner);

  std::array<std::pair<Eigen::Vector2i, Levels>, kMostPatches> patches_;
  std::size_t count_ = 0;
};

}  // namespace driftless
