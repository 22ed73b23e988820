#pragma once

#include <Eigen/Core>
#include <optional>

#include "base/frame_view.h"

namespace driftless {

// What is known of a corner before it is measured. Lengths are in squares.
struct SaddleGuess {
  Eigen::Matrix3d picture_from_corner;  // A homography from the board, with its origin at the corner.
  double light_margin = 0;              // Between a light square's edge and its marker.
  double marker_border = 0;
  bool is_top_left_dark = true;
};

struct Saddle {
  Eigen::Vector2d pixel;
  double blur_px = 0;
};

// Finds the point about which the print looks the same when turned by 180 degrees. Blur, gamma, sharpening and the
// spread of ink keep that symmetry, so none of them moves the result. Nullopt if the corner is hidden or is none.
std::optional<Saddle> MeasureSaddle(const PlaneView& picture, const SaddleGuess& guess);

}  // namespace driftless
