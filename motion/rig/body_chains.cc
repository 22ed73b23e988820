#include "motion/rig/body_chains.h"

#include <algorithm>
#include <cctype>
#include <string>

namespace driftless {
namespace {

class ChainFinder {
 public:
  ChainFinder(const Skeleton& skeleton, const Humanoid& humanoid)
      : skeleton_(skeleton),
        humanoid_(humanoid),
        world_(WorldPoses(skeleton, ZeroPose(skeleton))),
        children_(skeleton.joints.size()) {
    for (int joint = 0; joint < std::ssize(skeleton.joints); ++joint) {
      if (joint > 0) children_[ParentOf(joint)].push_back(joint);
      const std::string& name = skeleton.joints[joint].name;
      std::string& plain = names_.emplace_back();
      for (const unsigned char letter : name.substr(name.find_last_of(":|") + 1)) {
        if (std::isalnum(letter) != 0) plain.push_back(static_cast<char>(std::tolower(letter)));
      }
    }
  }

  BodyChains Find() const {
    using enum Role;
    const int chest = Chest();
    BodyChains chains{.spine = Between(0, chest), .neck = Between(chest, humanoid_[kHead])};
    if (chest != 0) chains.spine.push_back(chest);
    chains.sides = {FindSide(chest, kLeftUpperArm, kLeftHand, kLeftToes),
                    FindSide(chest, kRightUpperArm, kRightHand, kRightToes)};
    for (const int joint : Below(humanoid_[kHead])) {
      if (chains.jaw < 0 && Says(joint, {"jaw"})) chains.jaw = joint;
      if (!Says(joint, {"eye"}) || Says(joint, {"brow", "lid", "lash"})) continue;
      const bool is_right = Says(joint, {"right"}) || (!Says(joint, {"left"}) && Span(humanoid_[kHead], joint).x() < 0);
      int& eye = chains.sides[is_right ? 1 : 0].eye;
      if (eye < 0) eye = joint;
    }
    return chains;
  }

 private:
  int ParentOf(int joint) const { return skeleton_.joints[joint].parent; }
  Eigen::Vector3d Span(int from, int to) const { return world_[to].translation - world_[from].translation; }

  bool Says(int joint, std::initializer_list<std::string_view> words) const {
    return std::ranges::any_of(words,
                               [&](std::string_view word) { return names_[joint].find(word) != std::string::npos; });
  }

  std::vector<int> Below(int ancestor) const {
    std::vector<int> joints;
    for (int joint = ancestor + 1; joint < std::ssize(names_); ++joint) {
      if (DescendsFrom(skeleton_, joint, ancestor)) joints.push_back(joint);
    }
    return joints;
  }

  // Without either end.
  std::vector<int> Between(int ancestor, int descendant) const {
    std::vector<int> joints;
    for (int joint = ParentOf(descendant); joint > ancestor; joint = ParentOf(joint)) joints.push_back(joint);
    std::ranges::reverse(joints);
    return joints;
  }

  // Below the neck, even where the collar bones hang from that, as a 3ds Max Biped's do.
  int Chest() const {
    int joint = ParentOf(humanoid_[humanoid_.Has(Role::kNeck) ? Role::kNeck : Role::kHead]);
    while (!DescendsFrom(skeleton_, humanoid_[Role::kLeftUpperArm], joint) ||
           !DescendsFrom(skeleton_, humanoid_[Role::kRightUpperArm], joint)) {
      joint = ParentOf(joint);
    }
    return joint;
  }

  BodyChains::Side FindSide(int chest, Role arm, Role hand, Role toes) const {
    BodyChains::Side side{.collar = Between(chest, humanoid_[arm])};
    std::erase_if(side.collar, [&](int joint) { return DescendsFrom(skeleton_, humanoid_[Role::kHead], joint); });
    if (humanoid_.Has(toes) && children_[humanoid_[toes]].size() == 1) side.toe_tip = children_[humanoid_[toes]][0];
    for (BodyChains::Finger& finger : side.fingers) finger.fill(-1);
    const std::vector<int> in_hand = Below(humanoid_[hand]);
    const bool counts_from_zero = std::ranges::any_of(in_hand, [&](int joint) { return Says(joint, {"finger0"}); });
    for (const int leaf : in_hand) {
      const int finger = children_[leaf].empty() ? WhichFinger(leaf, counts_from_zero) : -1;
      if (finger < 0 || side.fingers[finger][1] >= 0) continue;
      std::vector<int> chain = Between(humanoid_[hand], leaf);
      std::erase_if(chain, [&](int joint) { return children_[joint].size() > 1; });
      chain.push_back(leaf);
      if (finger > 0 && !BeginsWithMetacarpal(chain, humanoid_[hand])) chain.insert(chain.begin(), -1);
      chain.resize(side.fingers[finger].size(), -1);
      std::ranges::copy(chain, side.fingers[finger].begin());
    }
    return side;
  }

  // From 0 for the thumb, or -1. The middle finger comes last, since "middle" also names a phalanx.
  int WhichFinger(int joint, bool counts_from_zero) const {
    if (Says(joint, {"thumb", "first"})) return 0;
    if (Says(joint, {"index", "second"})) return 1;
    if (Says(joint, {"ring", "fourth"})) return 3;
    if (Says(joint, {"little", "pinky", "fifth"})) return 4;
    for (int finger = 0; finger < 5; ++finger) {
      if (Says(joint, {"finger" + std::to_string(counts_from_zero ? finger : finger + 1)})) return finger;
    }
    return Says(joint, {"mid", "third"}) ? 2 : -1;
  }

  // Four joints may be a metacarpal and three phalanges, or three phalanges and a tip. A knuckle is far from the wrist.
  bool BeginsWithMetacarpal(const std::vector<int>& chain, int hand) const {
    if (Says(chain[0], {"inhand", "carp", "palm", "fingerbase"}) || names_[chain[0]].ends_with("mc")) return true;
    return chain.size() >= 4 && Span(hand, chain[0]).norm() < Span(chain[0], chain[1]).norm();
  }

  const Skeleton& skeleton_;
  Humanoid humanoid_;
  std::vector<Rigid3d> world_;
  std::vector<std::vector<int>> children_;
  std::vector<std::string> names_;  // In lower case, without prefix and punctuation.
};

}  // namespace

BodyChains FindBodyChains(const Skeleton& skeleton, const Humanoid& humanoid) {
  return ChainFinder(skeleton, humanoid).Find();
}

bool HasFingers(const Rig& rig) {
  return std::ranges::any_of(FindBodyChains(rig.skeleton, rig.humanoid).sides, [](const BodyChains::Side& side) {
    return std::ranges::any_of(side.fingers, [](const BodyChains::Finger& finger) { return finger[2] >= 0; });
  });
}

}  // namespace driftless
