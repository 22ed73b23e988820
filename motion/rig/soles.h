#pragma once

#include "motion/rig/rig.h"

namespace driftless {

// The heel, the ball and the tip of one foot, which all lie on the floor in the T-pose.
class Sole {
 public:
  Sole(const Rig& rig, Role foot, Role toes);

  // The Y of the lowest.
  double Lowest(std::span<const Rigid3d> world_from_joint) const;

 private:
  std::array<std::pair<int, Eigen::Vector3d>, 3> points_;  // A joint, and the point in its frame.
};

}  // namespace driftless
