#pragma once

#include <Eigen/Core>
#include <cstdint>
#include <vector>

#include "base/frame_view.h"
#include "tracking/chamfer/shot.h"

namespace driftless {

// A rectangle of square cells within a picture.
struct Window {
  int left = 0, top = 0;      // In pixels: even, and a multiple of `step`.
  int width = 0, height = 0;  // In cells.
  int step = 1;               // Pixels along a cell's side: a power of two.

  bool empty() const { return width <= 0 || height <= 0; }
  Eigen::Vector2d PixelOf(const Eigen::Vector2d& cell) const {
    return Eigen::Vector2d(left, top) + step * cell + Eigen::Vector2d::Constant((step - 1) / 2.0);
  }
};

// The part of the picture between two corners, with a step of at least `step`: more, if the back ends need it.
// It is empty if the corners miss the picture.
Window WindowBetween(ImageSize picture, const Eigen::Vector2d& low, const Eigen::Vector2d& high, int step);

Cutout CutoutOf(const FrameView& frame, const Window& window);

struct Mask {
  Window window;
  std::vector<std::uint8_t> cells;  // Row by row: 1 on the actor, else 0.

  void Resize(const Window& to) {
    window = to;
    cells.resize(static_cast<std::size_t>(to.width) * to.height);
  }
};

}  // namespace driftless
