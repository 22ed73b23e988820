#pragma once

#include <Eigen/Geometry>
#include <array>

namespace driftless {

// Up to three turns about different axes (0, 1, 2 for X, Y, Z). The first is the outermost, as in BVH.
struct EulerAngles {
  int count = 0;
  std::array<int, 3> axes{};
  std::array<double, 3> degrees{};
};

Eigen::Quaterniond ToRotation(const EulerAngles& angles);

// The angles about the axes of `near` that give `rotation` and lie nearest to `near`. With fewer than three axes,
// what they cannot express is dropped.
EulerAngles ToEulerAngles(const Eigen::Quaterniond& rotation, const EulerAngles& near);

}  // namespace driftless
