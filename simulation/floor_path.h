#pragma once

#include <Eigen/Core>
#include <vector>

#include "simulation/random.h"

namespace driftless::simulation {

// (x, z, heading) on the floor. The heading is continuous, so it may exceed a turn.
using Place = Eigen::Vector3d;

// `place` moved to its own left and forwards.
Place Shifted(const Place& place, double left_m, double forward_m = 0);

// An endless, uneven loop around the stage's origin that never retraces a lap.
class FloorPath {
 public:
  static constexpr double kMaxRadiusM = 1.7;

  explicit FloorPath(Random& random);

  Place At(double distance_m);
  // The change of At() for each metre.
  Place Slope(double distance_m);

 private:
  Eigen::Vector2d PointAt(double angle) const;

  double direction_;
  Eigen::Vector3d phases_;
  double angle_ = 0;
  std::vector<Place> places_;  // Evenly spaced, and extended on demand.
};

}  // namespace driftless::simulation
