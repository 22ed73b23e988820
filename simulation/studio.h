#pragma once

#include <cstdint>
#include <opencv2/core/mat.hpp>

#include "calibration/camera.h"

namespace driftless::simulation {

// The empty room as one camera sees it.
struct Studio {
  Camera camera;
  Eigen::Vector3d to_light;  // A unit vector on the stage.
  cv::Mat2f rays;            // For each pixel, the x and y that it shows at z = 1.
  cv::Mat3b backdrop;        // RGB.
};

// The lens is as long as keeps the whole floor path, and an actor jumping on it, in the picture.
Studio MakeStudio(ImageSize size, std::uint32_t seed, int camera = 0);
// Moves the camera, and paints the room of that seed again.
void AimCamera(const Eigen::Vector3d& position, const Eigen::Vector3d& target, double roll, std::uint32_t seed,
               Studio& studio);

}  // namespace driftless::simulation
