#include "motion/rig/rig_mapper.h"

#include <algorithm>
#include <numeric>
#include <stdexcept>
#include <utility>

#include "motion/figure.h"
#include "motion/joint_names.h"
#include "motion/rig/body_chains.h"

namespace driftless {
namespace {

// Finds the source's joint for each of the layout's. The two could swap places and the pairs would be the same.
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

// The first joint below `joint` that the source has, or -1. In the trunk, the one on the way to the head.
int NextShown(const Skeleton& layout, const std::vector<int>& source_of, int joint, int head) {
  const bool is_in_trunk = DescendsFrom(layout, head, joint);
  for (int next = joint + 1; next < std::ssize(source_of); ++next) {
    if (source_of[next] < 0 || !DescendsFrom(layout, next, joint)) continue;
    if (!is_in_trunk || next == head || DescendsFrom(layout, head, next)) return next;
  }
  return -1;
}

double PathLength(const Skeleton& skeleton, int ancestor, int joint) {
  double length = 0;
  for (; joint != ancestor; joint = skeleton.joints[joint].parent) length += skeleton.joints[joint].offset.norm();
  return length;
}

Skeleton FitLayout(const Rig& source, const Skeleton& layout, const Humanoid& humanoid,
                   const std::vector<int>& source_of) {
  const std::vector<Rigid3d> source_rest = WorldPoses(source.skeleton, ZeroPose(source.skeleton));
  const Figure figure(layout, humanoid, ZeroPose(layout));
  const double scale = RestLegLength(source.skeleton, source.humanoid) / figure.LegLength();
  Skeleton fitted = layout;
  std::vector<Eigen::Vector3d> places;
  for (int index = 0; index < std::ssize(layout.joints); ++index) {
    Joint& joint = fitted.joints[index];
    const Eigen::Vector3d start = index == 0 ? Eigen::Vector3d::Zero() : places[joint.parent];
    if (source_of[index] >= 0) {
      joint.offset = source_rest[source_of[index]].translation - start;
    } else if (const int next = NextShown(layout, source_of, index, humanoid[Role::kHead]); next >= 0) {
      const double share = joint.offset.norm() / std::max(PathLength(layout, joint.parent, next), 1e-9);
      joint.offset = share * (source_rest[source_of[next]].translation - start);
    } else {
      joint.offset *= scale;
      // Added toes must stand on the actor's own sole.
      for (const Role toes : {Role::kLeftToes, Role::kRightToes}) {
        if (index == humanoid[toes]) joint.offset.y() = scale * (figure[toes].y() - figure.SoleLevel()) - start.y();
      }
    }
    if (joint.end_site) *joint.end_site *= scale;
    places.emplace_back(start + joint.offset);
  }
  return fitted;
}

}  // namespace

RigMapper::RigMapper(SharedRig source, const Skeleton& layout)
    : source_(std::move(source)),
      world_from_source_(source_->skeleton.joints.size()),
      world_from_joint_(layout.joints.size()),
      parent_from_joint_(layout.joints.size()) {
  const Humanoid humanoid = RecognizeRoles(layout);
  if (!MissingRoles(humanoid).empty() || humanoid[Role::kHips] != 0) {
    throw std::invalid_argument("A layout must be a person whose first joint is the hips.");
  }
  source_of_ = JointMatcher(*source_, layout, humanoid).Take();
  skeleton_ = FitLayout(*source_, layout, humanoid, source_of_);
}

std::vector<std::string> RigMapper::Dropped() const {
  std::vector<std::string> names;
  for (int joint = 0; joint < std::ssize(world_from_source_); ++joint) {
    if (std::ranges::count(source_of_, joint) == 0) names.push_back(source_->skeleton.joints[joint].name);
  }
  return names;
}

void RigMapper::Map(const Pose& pose) {
  ComputeWorldPoses(source_->skeleton, pose, world_from_source_);
  world_from_joint_[0] = parent_from_joint_[0] = pose[0];
  for (std::size_t joint = 1; joint < source_of_.size(); ++joint) {
    const Rigid3d& world_from_parent = world_from_joint_[skeleton_.joints[joint].parent];
    if (source_of_[joint] >= 0) {
      world_from_joint_[joint] = world_from_source_[source_of_[joint]];
      parent_from_joint_[joint] = world_from_parent.Inverse() * world_from_joint_[joint];
    } else {
      parent_from_joint_[joint] = {.translation = skeleton_.joints[joint].offset};
      world_from_joint_[joint] = world_from_parent * parent_from_joint_[joint];
    }
  }
}

}  // namespace driftless
