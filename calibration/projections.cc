#include "calibration/projections.h"

#include <cmath>
#include <ranges>
#include <utility>

#include "calibration/distortion.h"

namespace driftless {
namespace {

// From how the model changes a point's distance from the axis.
Projection RadialProjection(std::function<double(double)> seen_radius) {
  return [seen_radius = std::move(seen_radius)](const Eigen::Vector2d& point) -> Eigen::Vector2d {
    const double radius = point.norm();
    return radius == 0 ? point : point * (seen_radius(radius) / radius);
  };
}

Eigen::Vector2d TangentialShift(double p1, double p2, const Eigen::Vector2d& point) {
  const std::array<double, 8> k = {0, 0, p1, p2};
  return Distort(k.data(), point.x(), point.y()) - point;
}

}  // namespace

Projection EquidistantProjection(std::vector<double> k) {
  return RadialProjection([k = std::move(k)](double radius) {
    const double angle = std::atan(radius);
    double sum = 0;
    for (const double coefficient : std::views::reverse(k)) sum = (sum + coefficient) * angle * angle;
    return angle * (1 + sum);
  });
}

Projection FovProjection(double omega) {
  return RadialProjection(
      [=](double radius) { return omega == 0 ? radius : std::atan(2 * radius * std::tan(omega / 2)) / omega; });
}

Projection DivisionProjection(double k) {
  return RadialProjection([=](double radius) { return 2 * radius / (1 + std::sqrt(1 - 4 * k * radius * radius)); });
}

Projection OmniProjection(double xi, const std::array<double, 8>& distortion) {
  return [=](const Eigen::Vector2d& point) {
    const Eigen::Vector2d seen = point / (1 + xi * std::hypot(point.norm(), 1));
    return Distort(distortion.data(), seen.x(), seen.y());
  };
}

Projection ExtendedUnifiedProjection(double alpha, double beta) {
  return RadialProjection(
      [=](double radius) { return radius / (alpha * std::sqrt(beta * radius * radius + 1) + 1 - alpha); });
}

Projection DoubleSphereProjection(double xi, double alpha) {
  return RadialProjection([=](double radius) {
    const double depth = 1 + xi * std::hypot(radius, 1);
    return radius / (alpha * std::hypot(radius, depth) + (1 - alpha) * depth);
  });
}

Projection ThinPrismFisheyeProjection(const std::vector<double>& k) {
  return [k, to_angles = EquidistantProjection({}),
          radial = EquidistantProjection({k[0], k[1], k[4], k[5]})](const Eigen::Vector2d& point) -> Eigen::Vector2d {
    const Eigen::Vector2d angles = to_angles(point);
    return radial(point) + TangentialShift(k[2], k[3], angles) + angles.squaredNorm() * Eigen::Vector2d(k[6], k[7]);
  };
}

Projection RadTanThinPrismFisheyeProjection(const std::vector<double>& k) {
  return
      [k, radial = EquidistantProjection({k.begin(), k.begin() + 6})](const Eigen::Vector2d& point) -> Eigen::Vector2d {
        const Eigen::Vector2d seen = radial(point);
        const double r2 = seen.squaredNorm();
        // The tangential terms are in the opposite order to OpenCV's.
        return seen + TangentialShift(k[7], k[6], seen) + r2 * Eigen::Vector2d(k[8] + r2 * k[9], k[10] + r2 * k[11]);
      };
}

}  // namespace driftless
