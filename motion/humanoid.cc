#include "motion/humanoid.h"

namespace driftless {
namespace {

using enum Role;

struct RoleFacts {
  std::string_view name;
  Role parent;  // The hips are their own.
  bool required = true;
};

constexpr std::array<RoleFacts, kRoleCount> kFacts = {{
    {"hips", kHips},
    {"neck", kHips, false},
    {"head", kNeck},
    {"left_upper_arm", kHips},
    {"left_lower_arm", kLeftUpperArm},
    {"left_hand", kLeftLowerArm},
    {"right_upper_arm", kHips},
    {"right_lower_arm", kRightUpperArm},
    {"right_hand", kRightLowerArm},
    {"left_upper_leg", kHips},
    {"left_lower_leg", kLeftUpperLeg},
    {"left_foot", kLeftLowerLeg},
    {"left_toes", kLeftFoot, false},
    {"right_upper_leg", kHips},
    {"right_lower_leg", kRightUpperLeg},
    {"right_foot", kRightLowerLeg},
    {"right_toes", kRightFoot, false},
}};

const RoleFacts& FactsOf(Role role) { return kFacts[static_cast<int>(role)]; }

bool HangsFrom(Role role, Role ancestor) {
  while (role != kHips) {
    role = FactsOf(role).parent;
    if (role == ancestor) return true;
  }
  return false;
}

// Whether the hierarchy agrees on the one question: does `lower` hang from `upper`?
bool Agrees(const Skeleton& skeleton, Role lower, int lower_joint, Role upper, int upper_joint) {
  const bool is_arm = lower >= kLeftUpperArm && lower <= kRightHand;
  if (is_arm && upper == kNeck) return true;  // A 3ds Max Biped's collar bones hang from its neck.
  return HangsFrom(lower, upper) == DescendsFrom(skeleton, lower_joint, upper_joint);
}

}  // namespace

Humanoid EmptyHumanoid() {
  Humanoid humanoid{};
  humanoid.joints.fill(Humanoid::kAbsent);
  return humanoid;
}

std::string_view RoleName(Role role) { return FactsOf(role).name; }

std::string ListRoles(std::span<const Role> roles) {
  std::string list;
  for (const Role role : roles) list.append(list.empty() ? "" : ", ").append(RoleName(role));
  return list;
}

std::vector<Role> MissingRoles(const Humanoid& humanoid) {
  std::vector<Role> missing;
  for (const Role role : kAllRoles) {
    if (FactsOf(role).required && !humanoid.Has(role)) missing.push_back(role);
  }
  return missing;
}

std::optional<Role> FindConflict(const Skeleton& skeleton, const Humanoid& humanoid, Role role, int joint) {
  for (const Role other : kAllRoles) {
    if (other == role || !humanoid.Has(other)) continue;
    if (humanoid[other] == joint || !Agrees(skeleton, role, joint, other, humanoid[other]) ||
        !Agrees(skeleton, other, humanoid[other], role, joint)) {
      return other;
    }
  }
  return std::nullopt;
}

}  // namespace driftless
