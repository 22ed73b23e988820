#pragma once

#include <optional>

#include "calibration/camera.h"

namespace driftless {

// A camera's optics, and how well they are known.
struct LensModel {
  static constexpr int kParameters = 12;

  Camera camera;
  std::optional<Eigen::MatrixXd> covariance;  // Of fx, fy, cx, cy and the distortion.
  // If not, `camera` describes the pictures as they were delivered, which may have been mirror images.
  bool knows_handedness = true;

  // The covariance, or else that of an ordinary careful calibration.
  Eigen::MatrixXd CovarianceOrUsual() const;
  // The focal length's sigma, as a share of it.
  double FocalUncertainty() const;

  // For the same camera's pictures at another resolution or handedness. Nullopt if the aspect differs.
  std::optional<LensModel> For(ImageSize size, bool mirrored) const;
};

}  // namespace driftless
