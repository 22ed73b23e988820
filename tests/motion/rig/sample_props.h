#pragma once

#include "tests/motion/rig/sample_rigs.h"

namespace driftless {

// In the palm, and turned about every axis.
inline Rigid3d RightHandFromSword(double scale = 1) {
  return {RotationBy({0.3, 1.1, -0.5}), scale * Eigen::Vector3d(-0.08, -0.03, 0.02)};
}

inline ActorPose WithSword(ActorPose actor) {
  actor.props.push_back({"Sword", WorldFromJoint(actor, Role::kRightHand) * RightHandFromSword()});
  return actor;
}

inline Rigid3d PropInRightHand(const ActorPose& actor) {
  return WorldFromJoint(actor, Role::kRightHand).Inverse() * actor.props.at(0).world_from_prop;
}

}  // namespace driftless
