#include "tracking/segmentation/mask.h"

#include <algorithm>

#include "cuda/contract/types.h"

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

Window WholePicture(ImageSize picture) { return WindowBetween(picture, {0, 0}, {picture.width, picture.height}, 1); }

}  // namespace driftless
