#include "motion/joint_pairs.h"

#include <algorithm>
#include <cctype>
#include <string>
#include <tuple>

namespace driftless {
namespace {

// In lower case, with the sides cut to their initials.
std::string WithShortSides(std::string name) {
  for (char& letter : name) letter = static_cast<char>(std::tolower(static_cast<unsigned char>(letter)));
  for (const std::string_view side : {"left", "right"}) {
    for (std::size_t at = name.find(side); at != std::string::npos; at = name.find(side, at + 1))
      name.erase(at + 1, side.size() - 1);
  }
  return name;
}

bool DifferInSideAlone(const std::string& a, const std::string& b) {
  return a != b && std::ranges::equal(a, b, [](char ours, char theirs) {
           return ours == theirs || (ours == 'l' && theirs == 'r') || (ours == 'r' && theirs == 'l');
         });
}

// The roles, and the joints that lead to them as far as both sides have one. Those that carry both sides or the head
// are on the centre line.
std::vector<int> PairByRoles(const Skeleton& skeleton, const Humanoid& humanoid) {
  using enum Role;
  std::vector<int> partners(skeleton.joints.size(), -1);
  const auto parent = [&](int joint) { return skeleton.joints[joint].parent; };
  for (int joint = humanoid[kHead]; joint >= 0; joint = parent(joint)) partners[joint] = joint;
  const std::initializer_list<std::pair<Role, Role>> roles = {
      {kLeftUpperArm, kRightUpperArm}, {kLeftLowerArm, kRightLowerArm}, {kLeftHand, kRightHand},
      {kLeftUpperLeg, kRightUpperLeg}, {kLeftLowerLeg, kRightLowerLeg}, {kLeftFoot, kRightFoot},
      {kLeftToes, kRightToes}};
  for (const auto& [left_role, right_role] : roles) {
    int left = humanoid[left_role], right = humanoid[right_role];
    if (left == Humanoid::kAbsent || right == Humanoid::kAbsent) continue;
    for (int above = parent(left); above >= 0; above = parent(above)) {
      if (DescendsFrom(skeleton, right, above)) partners[above] = above;
    }
    for (; partners[left] < 0 && partners[right] < 0; left = parent(left), right = parent(right)) {
      partners[left] = right;
      partners[right] = left;
    }
  }
  return partners;
}

}  // namespace

std::vector<int> PairJoints(const Skeleton& skeleton, const Humanoid& humanoid, const Pose& rest) {
  constexpr double kLeastToleranceM = 0.02, kTolerancePerLength = 0.3;
  const std::vector<Rigid3d> world = WorldPoses(skeleton, rest);
  std::vector<int> partners = PairByRoles(skeleton, humanoid);
  std::vector<std::vector<int>> children(partners.size());
  std::vector<std::string> names;
  for (int joint = 0; joint < std::ssize(partners); ++joint) {
    if (joint > 0) children[skeleton.joints[joint].parent].push_back(joint);
    names.push_back(WithShortSides(skeleton.joints[joint].name));
  }
  for (int parent = 0; parent < std::ssize(partners); ++parent) {
    if (partners[parent] < parent) continue;
    std::vector<std::tuple<bool, double, int, int>> candidates;  // The surest sort first.
    for (const int ours : children[parent]) {
      const Eigen::Vector3d mirrored =
          (world[ours].translation - world[parent].translation).cwiseProduct(Eigen::Vector3d(-1, 1, 1));
      for (const int theirs : children[partners[parent]]) {
        const bool is_named = DifferInSideAlone(names[ours], names[theirs]);
        const double miss_m = (world[theirs].translation - world[partners[parent]].translation - mirrored).norm();
        if (is_named || miss_m < kLeastToleranceM + kTolerancePerLength * mirrored.norm())
          candidates.emplace_back(!is_named, miss_m, ours, theirs);
      }
    }
    std::ranges::sort(candidates);
    for (const auto& [is_unnamed, miss_m, ours, theirs] : candidates) {
      if (partners[ours] >= 0 || partners[theirs] >= 0) continue;
      partners[ours] = theirs;
      partners[theirs] = ours;
    }
  }
  return partners;
}

}  // namespace driftless
