// A camera as graphics programs have it: it looks along its -Z, with Y up.
#pragma once

#include "calibration/camera.h"

namespace driftless {

inline Rigid3d StageFromEye(const Camera& camera) {
  return camera.camera_from_stage.Inverse() * Rigid3d{Eigen::Quaterniond(0, 1, 0, 0)};
}

inline double VerticalViewRad(const Camera& camera) { return 2 * std::atan(camera.size.height / (2 * camera.fy)); }

}  // namespace driftless
