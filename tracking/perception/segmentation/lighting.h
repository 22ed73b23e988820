#pragma once

#include "tracking/chamfer/shot.h"
#include "tracking/perception/segmentation/sparse_grid.h"

namespace driftless {

// The light all over a frame, against a picture of the stage, from that frame alone. Light varies smoothly and things
// have edges, so it is read where the two pictures' ratio is smooth over a wide area, and carried on across the rest.
// Allocates nothing.
class Lighting {
 public:
  // Reads nothing within `margin_px` of the border.
  void Measure(const FrameView& frame, const FrameView& stage, int margin_px = 0);
  // The same for frames in turn, but keeps a recent measure while a few pixels say that the light has not changed.
  void Follow(const FrameView& frame, const FrameView& stage);

  // It refers to this.
  LightMap map() const { return {overall_, is_even_ ? nullptr : local_.data(), places_per_pixel_}; }
  Light At(float x, float y) const { return LightAt(map(), {x, y}); }
  const Tolerances& tolerances() const { return tolerances_; }

 private:
  static_assert(kSparseGridSide == kLightMapSide);

  Float2 places_per_pixel_;
  Light overall_;
  bool is_even_ = true;
  SparseGrid<Light> local_;
  Tolerances tolerances_;
  std::optional<VideoTime> measured_;
  std::array<std::array<std::uint8_t, 3>, kSparsePixels / 16> glanced_{};  // Then.
};

}  // namespace driftless
