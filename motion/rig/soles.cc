#include "motion/rig/soles.h"

#include <algorithm>

namespace driftless {

Sole::Sole(const Rig& rig, Role foot) : ankle_(rig.humanoid[foot]), flat_depth_(RestPosition(rig, foot).y()) {
  // Shares of the height, from the ankle forwards. No skeleton has a heel, some end at the ankle, and exporters put end
  // sites anywhere.
  constexpr double kHeel = -0.03, kLeastTip = 0.08, kMostTip = 0.2;
  const std::vector<Rigid3d> rest = WorldPoses(rig.skeleton, ZeroPose(rig.skeleton));
  const auto add_under = [&](int joint, const Eigen::Vector3d& offset) {
    if ((rest[joint] * offset - rest[ankle_].translation).norm() <= kMostTip * rig.height_m)
      points_.emplace_back(joint, Eigen::Vector3d(offset.x(), -rest[joint].translation.y(), offset.z()));
  };
  add_under(ankle_, {0, 0, kHeel * rig.height_m});
  add_under(ankle_, Eigen::Vector3d::Zero());
  for (int joint = ankle_; joint < std::ssize(rest); ++joint) {
    if (joint != ankle_ && !DescendsFrom(rig.skeleton, joint, ankle_)) continue;
    if (joint != ankle_) add_under(joint, Eigen::Vector3d::Zero());
    if (const auto& end = rig.skeleton.joints[joint].end_site) add_under(joint, *end);
  }
  if (!rig.humanoid.Has(static_cast<Role>(static_cast<int>(foot) + 1)))
    add_under(ankle_, {0, 0, kLeastTip * rig.height_m});
}

double Sole::Depth(std::span<const Rigid3d> world_from_joint, const Eigen::Vector3d& turn_rad) const {
  const Eigen::Vector3d down = RotationBy(-turn_rad) * -Eigen::Vector3d::UnitY();
  double depth = -HUGE_VAL;
  for (const auto& [joint, point] : points_)
    depth = std::max(depth, down.dot(world_from_joint[joint] * point - world_from_joint[ankle_].translation));
  return depth;
}

}  // namespace driftless
