#include "tracking/segmentation/segmenter.h"

#include "tracking/segmentation/shot_mask.h"

namespace driftless {

void Segmenter::Segment(const Window& window, Mask& mask) const {
  mask.Resize(window);
  if (!window.empty()) SegmentShot(ShotOf(window), mask.cells);
}

Cutout CutoutOf(const FrameView& frame, const Window& window) {
  const auto plane = [&](int index) { return Plane{frame.planes[index].data, frame.planes[index].stride}; };
  return {{plane(0), plane(1), plane(2)}, window.left, window.top, window.width, window.height, window.step};
}

}  // namespace driftless
