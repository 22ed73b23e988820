#pragma once

#include "cuda/contract/shot.h"
#include "motion/frame_view.h"
#include "tracking/segmentation/mask.h"

namespace driftless {

// Tells the actor from the stage. Of most frames it reads only the windows asked for, and a sparse grid of pixels.
class Segmenter {
 public:
  virtual ~Segmenter() = default;

  // The frame's pixels must stay valid while it is segmented.
  virtual void SetFrame(const FrameView& frame) = 0;

  // Says that an actor is within this window of the current frame. At most once for each actor.
  virtual void Protect(const Window& /*actor*/) {}

  // For a back end to segment. The window is not empty, and the result is valid until the next frame.
  virtual Shot ShotOf(const Window& window) const = 0;

  // On the CPU. Allocates only if `mask` has never been this large.
  void Segment(const Window& window, Mask& mask) const;
};

Cutout CutoutOf(const FrameView& frame, const Window& window);

}  // namespace driftless
