#pragma once

#include <array>
#include <span>

#include "motion/suit_recording.h"

namespace driftless {

// The points of one side of the body that tell what rests, as the columns of a matrix: positions, or velocities.
enum LimbPoint { kAnklePoint, kHeelPoint, kToePoint, kHipPoint, kWristPoint, kShoulderPoint, kLimbPointCount };
using LimbPoints = Eigen::Matrix<double, 3, kLimbPointCount>;

// Left, then right.
template <typename Value>
using BothSides = std::array<Value, 2>;

class LimbPointFinder {
 public:
  explicit LimbPointFinder(const SuitRecording& suit);

  BothSides<LimbPoints> Find(std::span<const Rigid3d> world_from_joint) const;

 private:
  struct Side {
    int ankle, hip, wrist, shoulder;
    Eigen::Vector3d heel_in_foot = Eigen::Vector3d::Zero(), toe_in_foot = Eigen::Vector3d::Zero();
  };

  BothSides<Side> sides_;
};

}  // namespace driftless
