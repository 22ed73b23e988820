#pragma once

#include "motion/frame_view.h"
#include "tracking/segmentation/mask.h"
#include "tracking/segmentation/rows.h"

namespace driftless {

// Tells the actor from the stage. It reads only the windows that are asked for, and a sparse grid of other pixels.
class Segmenter {
 public:
  virtual ~Segmenter() = default;

  // The frame's pixels must stay valid while it is segmented.
  virtual void SetFrame(const FrameView& frame) = 0;

  // Allocates only if `mask` has never been this large.
  void Segment(const Window& window, Mask& mask) const;

 private:
  virtual void ClassifyRow(const Window& window, int row, CellRow& is_actor) const = 0;
};

// Calls visit(x, y) at about a thousand even pixel positions, spread over the picture.
inline constexpr int kSparseGridSide = 32;
template <typename Visit>
void ForSparsePixels(ImageSize size, Visit visit) {
  for (int row = 0; row < kSparseGridSide; ++row) {
    for (int column = 0; column < kSparseGridSide; ++column) {
      visit((2 * column + 1) * size.width / (2 * kSparseGridSide) & ~1,
            (2 * row + 1) * size.height / (2 * kSparseGridSide) & ~1);
    }
  }
}

}  // namespace driftless
