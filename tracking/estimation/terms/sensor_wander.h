#pragma once

#include "tracking/estimation/terms/term.h"

namespace driftless {

// A sensor's error about one of the suit's axes, from one key to the next. It is usually small and soon gone. One that
// the views show to be large, as near iron or from a poor gyroscope, may be so, and lasts the longer.
struct SensorWander {
  static constexpr int kRows = 1;

  static double LeastRad(int axis) { return axis == 1 ? kNoise.least_yaw_rad : kNoise.tilt_rad; }

  SensorWander(int axis, double dt_s, double estimate_rad)
      : level_rad(std::sqrt(Squared(LeastRad(axis)) + (axis == 1 ? kNoise.yaw_share : 0) * Squared(estimate_rad))),
        fading(dt_s, kNoise.sensor_memory_s * level_rad / LeastRad(axis)) {}

  template <typename T>
  Eigen::Vector<T, kRows> operator()(const Eigen::Vector<T, 1>& before, const Eigen::Vector<T, 1>& now) const {
    return Eigen::Vector<T, kRows>((now[0] - fading.kept * before[0]) / (level_rad * fading.renewal));
  }

  double level_rad;
  Fading fading;
};

}  // namespace driftless
