#pragma once

#include "tracking/self_calibration/glimpses.h"

namespace driftless {

// What is believed of a lens before the video is looked at.
struct LensGuess {
  Camera camera;
  double zoom_sigma = 0;  // Zero if the lens is calibrated.
};

// What the background says of a camera.
struct RoomFit {
  Camera lens;
  // The room's three axes in the calibrated camera's frame, if its edges agree on them. Any of them may be upright.
  std::optional<Eigen::Matrix3d> axes;
  // Of the axes' turn in that frame, the zoom and the bulge.
  Eigen::Matrix<double, 5, 5> covariance;
  std::vector<CameraMove> moves;  // Of each glimpse, with that lens.
};

// From the landmarks of a camera that moves and, `with_edges`, the vanishing points. There is a glimpse at least.
RoomFit FitRoom(std::span<const Glimpse> glimpses, const LensGuess& guess, bool with_edges);

}  // namespace driftless
