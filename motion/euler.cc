#include "motion/euler.h"

#include <cmath>
#include <numbers>

namespace driftless {
namespace {

constexpr double kDegreesPerRadian = 180 / std::numbers::pi;

Eigen::Quaterniond Turn(int axis, double degrees) {
  return Eigen::Quaterniond(Eigen::AngleAxisd(degrees / kDegreesPerRadian, Eigen::Vector3d::Unit(axis)));
}

double TwistDegrees(const Eigen::Quaterniond& rotation, int axis) {
  return 2 * std::atan2(rotation.vec()[axis], rotation.w()) * kDegreesPerRadian;
}

double Unwrap(double degrees, double near) { return near + std::remainder(degrees - near, 360.0); }

// The solution whose middle angle is within 90 degrees. Eigen's eulerAngles() is not used because it gives no say over
// gimbal lock, where the first angle is free and should stay at `locked_first`.
std::array<double, 3> Decompose(const Eigen::Quaterniond& rotation, std::array<int, 3> axes, double locked_first) {
  constexpr double kLockedCosine = 1e-9;
  const auto [i, j, k] = axes;
  const double parity = j == (i + 1) % 3 ? 1 : -1;
  const Eigen::Vector3d last_axis = rotation * Eigen::Vector3d::Unit(k);
  const double cos_middle = std::hypot(last_axis[j], last_axis[k]);
  const double first =
      cos_middle < kLockedCosine ? locked_first : std::atan2(-parity * last_axis[j], last_axis[k]) * kDegreesPerRadian;
  const double middle = std::atan2(parity * last_axis[i], cos_middle) * kDegreesPerRadian;
  // Taken from what remains, the last angle absorbs the first one's error near gimbal lock.
  return {first, middle, TwistDegrees((Turn(i, first) * Turn(j, middle)).conjugate() * rotation, k)};
}

// Moves each angle by whole turns towards `near`, and returns the distance that remains.
double UnwrapAll(std::array<double, 3>& degrees, const EulerAngles& near) {
  double distance = 0;
  for (int i = 0; i < near.count; ++i) {
    degrees[i] = Unwrap(degrees[i], near.degrees[i]);
    distance += std::abs(degrees[i] - near.degrees[i]);
  }
  return distance;
}

}  // namespace

Eigen::Quaterniond ToRotation(const EulerAngles& angles) {
  Eigen::Quaterniond rotation = Eigen::Quaterniond::Identity();
  for (int i = 0; i < angles.count; ++i) rotation *= Turn(angles.axes[i], angles.degrees[i]);
  return rotation;
}

EulerAngles ToEulerAngles(const Eigen::Quaterniond& rotation, const EulerAngles& near) {
  const Eigen::Quaterniond unit = rotation.normalized();
  EulerAngles angles = near;
  if (near.count == 1) {
    angles.degrees[0] = Unwrap(TwistDegrees(unit, near.axes[0]), near.degrees[0]);
  } else if (near.count == 2) {
    // With the missing axis in the middle, its angle is near zero and far from gimbal lock.
    const int missing_axis = 3 - near.axes[0] - near.axes[1];
    const auto [first, dropped, last] = Decompose(unit, {near.axes[0], missing_axis, near.axes[1]}, near.degrees[0]);
    angles.degrees = {first, last, 0};
    UnwrapAll(angles.degrees, near);
  } else if (near.count == 3) {
    angles.degrees = Decompose(unit, near.axes, near.degrees[0]);
    std::array<double, 3> flipped = {angles.degrees[0] + 180, 180 - angles.degrees[1], angles.degrees[2] + 180};
    if (UnwrapAll(flipped, near) < UnwrapAll(angles.degrees, near)) angles.degrees = flipped;
  }
  return angles;
}

}  // namespace driftless
