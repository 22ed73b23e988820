#pragma once

#include <array>

#include "motion/humanoid.h"

namespace driftless {

// The joints that both a suit and the person network know, left and right in turn.
inline constexpr std::array kKeypointRoles = {Role::kLeftUpperArm,  Role::kRightUpperArm, Role::kLeftLowerArm,
                                              Role::kRightLowerArm, Role::kLeftHand,      Role::kRightHand,
                                              Role::kLeftUpperLeg,  Role::kRightUpperLeg, Role::kLeftLowerLeg,
                                              Role::kRightLowerLeg, Role::kLeftFoot,      Role::kRightFoot};
inline constexpr int kKeypointCount = kKeypointRoles.size();
inline constexpr int kLeftShoulderKeypoint = 0, kLeftHipKeypoint = 6;

// In the body frame.
using KeyJoints = std::array<Eigen::Vector3d, kKeypointCount>;

}  // namespace driftless
