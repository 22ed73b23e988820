#pragma once

#include <array>
#include <string>
#include <string_view>
#include <vector>

#include "motion/skeleton.h"

namespace driftless {

// That a user may give for an actor.
inline constexpr double kLeastHeightM = 0.8;
inline constexpr double kMostHeightM = 2.6;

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
  void Set(Role role, int joint) { joints[static_cast<int>(role)] = joint; }
};

inline constexpr std::array<Role, kRoleCount> kAllRoles = [] {
  std::array<Role, kRoleCount> roles{};
  for (int i = 0; i < kRoleCount; ++i) roles[i] = static_cast<Role>(i);
  return roles;
}();

// Every role absent.
Humanoid EmptyHumanoid();

// As a joint map spells it: "left_lower_leg".
std::string_view RoleName(Role role);
// The names, separated by commas.
std::string ListRoles(std::span<const Role> roles);

// The absent roles that a person needs.
std::vector<Role> MissingRoles(const Humanoid& humanoid);

// The first role already in `humanoid` whose place in the hierarchy rules out that `joint` plays `role`.
std::optional<Role> FindConflict(const Skeleton& skeleton, const Humanoid& humanoid, Role role, int joint);

}  // namespace driftless
