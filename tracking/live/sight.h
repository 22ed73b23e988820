#pragma once

#include "tracking/perception/segmentation/mask.h"

namespace driftless {

// What tracking made of one actor in one frame.
struct Sight {
  Mask mask;
  std::vector<std::array<Eigen::Vector2d, 2>> outline;  // Line segments in pixels. Empty if nobody fitted.
};

}  // namespace driftless
