#pragma once

#include "tracking/estimation/terms/term.h"

namespace driftless {

// The centre of mass keeps its velocity, but for random pushes.
struct Inertia {
  static constexpr int kRows = 6;

  template <typename T>
  Eigen::Vector<T, kRows> operator()(const MomentOf<T>& before, const MomentOf<T>& now) const {
    // Without it, a fast suit's steps are so stiff that all else is lost in rounding.
    constexpr double kLeastStepSigmaM = 3e-4;
    Eigen::Vector<T, kRows> residuals;
    for (int axis = 0; axis < 3; ++axis) {
      const double push = std::sqrt(dt_s) *
                          (axis == 1 ? kNoise.vertical_velocity_wander_m_per_s : kNoise.level_velocity_wander_m_per_s);
      const int centre = MomentAt::kCentre + axis, velocity = MomentAt::kVelocity + axis;
      residuals[axis] = (now[velocity] - before[velocity]) / push;
      residuals[3 + axis] = (now[centre] - before[centre] - (before[velocity] + now[velocity]) * (dt_s / 2)) /
                            std::sqrt(Squared(push * dt_s) / 12 + Squared(kLeastStepSigmaM));
    }
    return residuals;
  }

  double dt_s;
};

}  // namespace driftless
