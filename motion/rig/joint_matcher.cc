#include "motion/rig/joint_matcher.h"

#include <algorithm>
#include <numeric>

#include "motion/rig/body_chains.h"

namespace driftless {
namespace {

class JointMatcher {
 public:
  JointMatcher(const Rig& source, const Skeleton& layout, const Humanoid& humanoid)
      : source_of_(layout.joints.size(), -1) {
    const BodyChains ours = FindBodyChains(layout, humanoid);
    const BodyChains theirs = FindBodyChains(source.skeleton, source.humanoid);
    for (const Role role : kAllRoles) {
      if (role != Role::kNeck) Pair(humanoid[role], source.humanoid[role]);
    }
    PairSpread(ours.spine, theirs.spine, /*lone_place=*/1);
    PairSpread(ours.neck, theirs.neck, /*lone_place=*/0);
    Pair(ours.jaw, theirs.jaw);
    for (int side = 0; side < 2; ++side) PairSides(ours.sides[side], theirs.sides[side]);
    PairTheRest(layout.joints, source.skeleton.joints);
  }

  std::vector<int> Take() && { return std::move(source_of_); }

 private:
  void Pair(int joint, int source) {
    if (joint >= 0 && source >= 0 && source_of_[joint] < 0 && std::ranges::count(source_of_, source) == 0) {
      source_of_[joint] = source;
    }
  }

  // The ends meet, and the shorter chain spreads evenly over the longer. A lone joint goes to the start (0) or end (1).
  void PairSpread(const std::vector<int>& ours, const std::vector<int>& theirs, double lone_place) {
    const int count = std::min(ours.size(), theirs.size());
    for (int i = 0; i < count; ++i) {
      const double place = count == 1 ? lone_place : i / (count - 1.0);
      Pair(ours[std::lround(place * (ours.size() - 1))], theirs[std::lround(place * (theirs.size() - 1))]);
    }
  }

  void PairSides(const BodyChains::Side& ours, const BodyChains::Side& theirs) {
    PairSpread(ours.collar, theirs.collar, /*lone_place=*/1);
    Pair(ours.toe_tip, theirs.toe_tip);
    Pair(ours.eye, theirs.eye);
    for (std::size_t finger = 0; finger < ours.fingers.size(); ++finger) {
      for (std::size_t bone = 0; bone < ours.fingers[finger].size(); ++bone) {
        Pair(ours.fingers[finger][bone], theirs.fingers[finger][bone]);
      }
    }
  }

  // Joints of no known meaning pair up where the hierarchies are the same, or else by name under the same parent.
  void PairTheRest(const std::vector<Joint>& ours, const std::vector<Joint>& theirs) {
    bool is_same = std::ranges::equal(ours, theirs, {}, &Joint::parent, &Joint::parent);
    for (int joint = 1; joint < std::ssize(ours); ++joint) {
      for (int source = 1; source < std::ssize(theirs); ++source) {
        if (theirs[source].parent == source_of_[ours[joint].parent] && theirs[source].name == ours[joint].name) {
          Pair(joint, source);
        }
      }
      is_same = is_same && (source_of_[joint] < 0 || source_of_[joint] == joint);
    }
    if (is_same) std::iota(source_of_.begin(), source_of_.end(), 0);
  }

  std::vector<int> source_of_;
};

}  // namespace

std::vector<int> MatchJoints(const Rig& source, const Skeleton& layout, const Humanoid& humanoid) {
  return JointMatcher(source, layout, humanoid).Take();
}

}  // namespace driftless
