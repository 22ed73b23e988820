#pragma once

#include "tracking/segmentation/light.h"
#include "tracking/segmentation/sparse_grid.h"

namespace driftless {

// The light all over a frame, against a picture of the stage, from that frame alone. Light varies smoothly and things
// have edges, so it is read where the two pictures' ratio is smooth over a wide area, and carried on across the rest.
// Allocates nothing.
class Lighting {
 public:
  // Reads nothing within `margin_px` of the border.
  void Measure(const FrameView& frame, const FrameView& stage, int margin_px = 0);

  Light At(float x, float y) const { return is_even_ ? overall_ : Interpolate(x, y); }
  const Tolerances& tolerances() const { return tolerances_; }

 private:
  Light Interpolate(float x, float y) const;

  ImageSize size_;
  Light overall_;
  bool is_even_ = true;
  SparseGrid<Light> local_;
  Tolerances tolerances_;
};

}  // namespace driftless
