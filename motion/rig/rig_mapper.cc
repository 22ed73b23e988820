#include "motion/rig/rig_mapper.h"

#include <algorithm>
#include <stdexcept>
#include <utility>

#include "motion/figure.h"
#include "motion/joint_names.h"
#include "motion/rig/joint_matcher.h"

namespace driftless {
namespace {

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
  source_of_ = MatchJoints(*source_, layout, humanoid);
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
