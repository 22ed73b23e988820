#pragma once

#include <array>

#include "motion/skeleton.h"

namespace driftless {

// A role names the bone that starts at a joint: kLeftLowerLeg is the joint at the left knee.
enum class Role {
  kHips,
  kNeck,
  kHead,
  kLeftUpperArm,
  kLeftLowerArm,
  kLeftHand,
  kRightUpperArm,
  kRightLowerArm,
  kRightHand,
  kLeftUpperLeg,
  kLeftLowerLeg,
  kLeftFoot,
  kLeftToes,
  kRightUpperLeg,
  kRightLowerLeg,
  kRightFoot,
  kRightToes,
};
inline constexpr int kRoleCount = static_cast<int>(Role::kRightToes) + 1;

// Which joint plays each role. The neck and the toes may be absent. Each role's joint descends from that of the role
// before it in its limb, and all descend from the hips; the spine and collar bones are the joints in between.
struct Humanoid {
  static constexpr int kAbsent = -1;

  std::array<int, kRoleCount> joints;

  int operator[](Role role) const { return joints[static_cast<int>(role)]; }
  bool Has(Role role) const { return (*this)[role] != kAbsent; }
};

}  // namespace driftless
