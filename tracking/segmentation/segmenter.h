#pragma once

#include "motion/frame_view.h"
#include "tracking/segmentation/mask.h"
#include "tracking/segmentation/rows.h"

namespace driftless {

// Tells the actor from the stage. Of most frames it reads only the windows asked for, and a sparse grid of pixels.
class Segmenter {
 public:
  virtual ~Segmenter() = default;

  // The frame's pixels must stay valid while it is segmented.
  virtual void SetFrame(const FrameView& frame) = 0;

  // Says that an actor is within this window of the current frame. At most once for each actor.
  virtual void Protect(const Window& /*actor*/) {}

  // Allocates only if `mask` has never been this large.
  void Segment(const Window& window, Mask& mask) const;

 private:
  virtual void ClassifyRow(const Window& window, int row, CellRow& is_actor) const = 0;
};

}  // namespace driftless
