#pragma once

#include <array>
#include <cstdint>

#include "tracking/body/body.h"

namespace driftless {

// A silhouette with place and size taken out: upright, centred on its centroid, and scaled by its RMS radius. Two of
// them compare in nanoseconds, which is what makes searching every time offset and heading affordable.
struct Shape {
  static constexpr int kSide = 64;
  static constexpr double kCellsPerRadius = 13;
  static constexpr double kMiddle = (kSide - 1) / 2.0;

  std::array<std::uint64_t, kSide> rows{};  // Bit x of row y; x is right and y is up.
  int area = 0;
};

// Intersection over union.
float Similarity(const Shape& a, const Shape& b);

// A line of sight, with level axes across it.
struct View {
  Eigen::Vector3d forward, right, up;

  static View Along(const Eigen::Vector3d& direction);
  static View FromAngles(double azimuth_rad, double elevation_rad);
  double azimuth_rad() const;
  double elevation_rad() const;
};

struct BodyShape {
  Shape shape;
  Eigen::Vector2d centroid_m;  // Right of and above the centre of mass.
  double radius_m = 0;
};

// The body's spheres seen from afar. `view` is in the body frame.
BodyShape DrawBodyShape(const Body& body, const PosedBody& posed, const View& view);

}  // namespace driftless
