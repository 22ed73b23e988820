#pragma once

#include "motion/rig/rig.h"

namespace driftless {

// One foot's heel, and the points under its joints and their ends, which all lie on the floor in the T-pose.
class Sole {
 public:
  Sole(const Rig& rig, Role foot);

  // How far the lowest is below the ankle, once the foot has been turned about that in the world's axes.
  double Depth(std::span<const Rigid3d> world_from_joint, const Eigen::Vector3d& turn_rad = {0, 0, 0}) const;
  double flat_depth() const { return flat_depth_; }

 private:
  int ankle_;
  double flat_depth_;
  std::vector<std::pair<int, Eigen::Vector3d>> points_;  // A joint, and the point in its frame.
};

}  // namespace driftless
