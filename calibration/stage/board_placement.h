#pragma once

#include "motion/skeleton.h"

namespace driftless {

// Where the board is, which defines the stage. On the floor, the origin is under its centre, +X is the print's right
// and +Z its bottom. On a wall, the origin is on the floor below its centre, +X is its right and +Z points into the
// room.
struct BoardPlacement {
  bool on_wall = false;
  double height_m = 0;  // Of the print's centre, above the floor.

  Rigid3d stage_from_board() const {
    return {RotationBy(ToRadians(on_wall ? 180 : 90) * Eigen::Vector3d::UnitX()), {0, height_m, 0}};
  }
};

}  // namespace driftless
