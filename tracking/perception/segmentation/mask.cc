#include "tracking/perception/segmentation/mask.h"

#include <algorithm>

#include "tracking/chamfer/shot.h"
#include "tracking/perception/frame_planes.h"

namespace driftless {

Window WindowBetween(ImageSize picture, const Eigen::Vector2d& low, const Eigen::Vector2d& high, int step) {
  const auto within = [](double pixel, int size) { return static_cast<int>(std::clamp<double>(pixel, 0, size)); };
  for (;; step *= 2) {
    const int alignment = std::max(step, 2);
    const int left = within(low.x(), picture.width) / alignment * alignment;
    const int top = within(low.y(), picture.height) / alignment * alignment;
    const Window window{left, top, (within(high.x(), picture.width) - left) / step,
                        (within(high.y(), picture.height) - top) / step, step};
    if (std::max(window.width, window.height) <= kMaxGridSide) return window;
  }
}

Cutout CutoutOf(const FrameView& frame, const Window& window) {
  return {{PlaneOf(frame, 0), PlaneOf(frame, 1), PlaneOf(frame, 2)},
          window.left,
          window.top,
          window.width,
          window.height,
          window.step,
          DevicePictureOf(frame)};
}

}  // namespace driftless
