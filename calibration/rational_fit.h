#pragma once

#include <limits>

#include "calibration/camera.h"
#include "calibration/projections.h"

namespace driftless {

inline constexpr int kWidestFittedDegrees = 86;  // Off the axis. Camera trusts its polynomial up to 87.

struct RationalFit {
  Camera camera;
  double error_px = std::numeric_limits<double>::infinity();  // The largest within the picture.
  double reach = 1;          // The share of the way to the picture's edge at which the projection first folds back.
  bool is_too_wide = false;  // The picture shows rays beyond kWidestFittedDegrees. Nothing is fitted then.
};

// By how much a projection multiplies the focal length in the middle of the picture.
double CentralZoom(const Projection& projection);

// The Camera that best stands in for `projection`, followed by the focal lengths and principal point of `pinhole`. It
// keeps the axes, so a pose holds for both. The central zoom must be positive.
RationalFit FitRational(const Camera& pinhole, const Projection& projection);

}  // namespace driftless
