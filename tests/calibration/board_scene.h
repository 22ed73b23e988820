// Pictures of a board through a known camera, drawn without the product's layout or projection code.
#pragma once

#include <opencv2/core/mat.hpp>
#include <random>
#include <vector>

#include "calibration/board/board.h"
#include "calibration/camera.h"
#include "calibration/detection/board_view.h"

namespace driftless {

// 960 x 540, 66 degrees wide, with mild barrel distortion and an off-centre principal point.
Camera Webcam();
// 960 x 540 and 115 degrees wide: an equidistant fisheye, which no polynomial of OpenCV's fits.
Camera ActionCamera();
// The camera at `position`, upright, looking at `target`.
Camera Aimed(Camera camera, const Eigen::Vector3d& position, const Eigen::Vector3d& target);

// 5 x 7 squares of 35 mm.
Board SheetBoard();
// Poses of a board that is waved before a camera: all over the picture, near and far, tilted by up to `tilt_deg`.
std::vector<Rigid3d> WavedPoses(const Camera& camera, const Board& board, int count, std::mt19937& random,
                                double tilt_deg = 40);

// Where the corners in the picture truly are, plus Gaussian noise.
BoardView TrueView(const Camera& camera, const Board& board, const Rigid3d& camera_from_board, double noise_px,
                   std::mt19937& random);

struct Exposure {
  bool inverted = false;
  double blur_px = 0.6;
  double noise = 2;
  int seed = 1;
};

// Grey, and mirrored if the camera is.
cv::Mat Photograph(const Camera& camera, const Board& board, const Rigid3d& camera_from_board, Exposure exposure = {});

}  // namespace driftless
