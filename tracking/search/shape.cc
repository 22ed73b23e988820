#include "tracking/search/shape.h"

#include <algorithm>
#include <bit>
#include <cmath>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "tracking/search/shape.cc"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace driftless::HWY_NAMESPACE {

// Compiled for each target, so that it gets the population-count instruction where there is one.
int CountCommonCells(const Shape& a, const Shape& b) {
  std::size_t count = 0;
  for (int row = 0; row < Shape::kSide; ++row) count += __builtin_popcountll(a.rows[row] & b.rows[row]);
  return static_cast<int>(count);
}

}  // namespace driftless::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace driftless {

HWY_EXPORT(CountCommonCells);

namespace {

using Eigen::Vector2d;
using Eigen::Vector3d;

Shape DrawDiscs(const Body& body, const PosedBody& posed, const View& view, const Vector2d& middle_m,
                double cells_per_m) {
  Shape shape;
  const auto first_cell = [](double edge) { return static_cast<int>(std::clamp<double>(edge + 1, 0, Shape::kSide)); };
  const auto bits_below = [](int cell) {
    return cell < Shape::kSide ? (std::uint64_t{1} << cell) - 1 : ~std::uint64_t{0};
  };
  for (const Sphere& sphere : posed.spheres) {
    if (!body.Shows(sphere.part)) continue;
    const double x = (sphere.centre.dot(view.right) - middle_m.x()) * cells_per_m + Shape::kMiddle;
    const double y = (sphere.centre.dot(view.up) - middle_m.y()) * cells_per_m + Shape::kMiddle;
    // A little larger, to fill the waists between neighbouring spheres.
    const double radius = (sphere.radius + 0.008) * cells_per_m;
    for (int row = first_cell(y - radius); row < first_cell(y + radius); ++row) {
      const double reach = std::sqrt(std::max(radius * radius - (row - y) * (row - y), 0.0));
      shape.rows[row] |= bits_below(first_cell(x + reach)) & ~bits_below(first_cell(x - reach));
    }
  }
  shape.area = HWY_DYNAMIC_DISPATCH(CountCommonCells)(shape, shape);
  return shape;
}

}  // namespace

float Similarity(const Shape& a, const Shape& b) {
  const int common = HWY_DYNAMIC_DISPATCH(CountCommonCells)(a, b);
  return static_cast<float>(common) / static_cast<float>(std::max(a.area + b.area - common, 1));
}

View View::Along(const Vector3d& direction) {
  return FromAngles(std::atan2(direction.x(), direction.z()),
                    std::atan2(direction.y(), std::hypot(direction.x(), direction.z())));
}

View View::FromAngles(double azimuth_rad, double elevation_rad) {
  const Eigen::Quaterniond turn = HeadingRotation(azimuth_rad);
  const Vector3d forward = turn * Vector3d(0, std::sin(elevation_rad), std::cos(elevation_rad));
  const Vector3d right = turn * -Vector3d::UnitX();
  return {forward, right, right.cross(forward)};
}

double View::azimuth_rad() const { return std::atan2(right.z(), -right.x()); }

double View::elevation_rad() const { return std::atan2(forward.y(), up.y()); }

BodyShape DrawBodyShape(const Body& body, const PosedBody& posed, const View& view) {
  double extent_m = 0;
  for (const Sphere& sphere : posed.spheres) extent_m = std::max(extent_m, sphere.centre.norm() + sphere.radius);
  const double cells_per_m = Shape::kMiddle / extent_m;
  const Shape draft = DrawDiscs(body, posed, view, Vector2d::Zero(), cells_per_m);

  Vector2d sum = Vector2d::Zero();
  double square_sum = 0;
  for (int row = 0; row < Shape::kSide; ++row) {
    for (std::uint64_t bits = draft.rows[row]; bits != 0; bits &= bits - 1) {
      const Vector2d cell(std::countr_zero(bits) - Shape::kMiddle, row - Shape::kMiddle);
      sum += cell;
      square_sum += cell.squaredNorm();
    }
  }
  const int area = std::max(draft.area, 1);
  const Vector2d centroid_m = sum / area / cells_per_m;
  const double radius_m = std::sqrt(std::max(square_sum / area - (sum / area).squaredNorm(), 1.0)) / cells_per_m;
  return {DrawDiscs(body, posed, view, centroid_m, Shape::kCellsPerRadius / radius_m), centroid_m, radius_m};
}

}  // namespace driftless
#endif
