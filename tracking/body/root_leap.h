#pragma once

#include <Eigen/Core>
#include <algorithm>

namespace driftless {

// Whether a step of a suit's root is none that an actor makes, as when the operator resets its position.
inline bool HasLeapt(const Eigen::Vector3d& step_m, double step_s) {
  constexpr double kLongestStepM = 0.2, kFastestMPerS = 12;
  return step_m.norm() > std::max(kLongestStepM, kFastestMPerS * step_s);
}

}  // namespace driftless
