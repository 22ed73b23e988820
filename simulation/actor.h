#pragma once

#include <cstdint>

#include "motion/skeleton.h"

namespace driftless::simulation {

// Indices into the actor's skeleton.
enum JointIndex { kHips, kSpine, kMidSpine, kChest, kNeck, kHead, kJointCount = 22 };

struct Side {
  int index;
  double sign;  // Of x: the actor faces +Z, with the left hand towards +X.
  int collar, shoulder, elbow, wrist;
  int hip, knee, ankle, ball;
};
inline constexpr Side kLeft{0, 1, 6, 7, 8, 9, 14, 15, 16, 17};
inline constexpr Side kRight{1, -1, 10, 11, 12, 13, 18, 19, 20, 21};

// Lengths in this folder are those of an actor of this height, until multiplied by `Actor::scale`.
inline constexpr double kReferenceHeightM = 1.75;

struct Actor {
  Skeleton skeleton;  // In metres. The zero pose is a T-pose.
  double scale = 1;
  double girth = 1;  // Thickness of trunk and limbs, relative to an average build.

  double height_m() const { return scale * kReferenceHeightM; }
  // From the ankle to where the heel touches the floor.
  Eigen::Vector3d heel() const { return scale * Eigen::Vector3d(0, -0.08, -0.04); }
  const Eigen::Vector3d& offset(int joint) const { return skeleton.joints[joint].offset; }
  // Of the root in the zero pose.
  double hips_height_m() const { return -(offset(kLeft.hip) + offset(kLeft.knee) + offset(kLeft.ankle) + heel()).y(); }
};

Actor MakeActor(std::uint32_t seed);

}  // namespace driftless::simulation
