#pragma once

#include <map>

#include "motion/rig/rig.h"

namespace driftless {

// One foot's underside: that of the rig's mesh, or else a heel and the points under its joints and their ends. It lies
// on the floor in the T-pose.
class Sole {
 public:
  Sole(const Rig& rig, Role foot);

  // How far its lowest point is below the ankle. It allocates nothing, and is for one thread.
  double Depth(std::span<const Rigid3d> world_from_joint) const;
  double flat_depth() const { return flat_depth_; }

 private:
  int ankle_;
  double flat_depth_;
  // For each joint that moves the points, a row for each of them: its weight, times its place in that joint and 1.
  std::map<int, Eigen::MatrixX4d> shares_;
  mutable Eigen::VectorXd heights_;
};

}  // namespace driftless
