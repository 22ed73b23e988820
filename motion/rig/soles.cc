#include "motion/rig/soles.h"

namespace driftless {
namespace {

std::vector<SkinPoint> GuessSole(const Rig& rig, Role foot) {
  const int ankle = rig.humanoid[foot];
  std::vector<SkinPoint> points;
  // Shares of the height, from the ankle forwards. No skeleton has a heel, some end at the ankle, and exporters put end
  // sites anywhere.
  constexpr double kHeel = -0.03, kLeastTip = 0.08, kMostTip = 0.2;
  const std::vector<Rigid3d> rest = WorldPoses(rig.skeleton, ZeroPose(rig.skeleton));
  const auto add_under = [&](int joint, const Eigen::Vector3d& offset) {
    if ((rest[joint] * offset - rest[ankle].translation).norm() <= kMostTip * rig.height_m)
      points.push_back({{{joint, 1, {offset.x(), -rest[joint].translation.y(), offset.z()}}}});
  };
  add_under(ankle, {0, 0, kHeel * rig.height_m});
  add_under(ankle, Eigen::Vector3d::Zero());
  for (int joint = ankle; joint < std::ssize(rest); ++joint) {
    if (joint != ankle && !DescendsFrom(rig.skeleton, joint, ankle)) continue;
    if (joint != ankle) add_under(joint, Eigen::Vector3d::Zero());
    if (const auto& end = rig.skeleton.joints[joint].end_site) add_under(joint, *end);
  }
  if (!rig.humanoid.Has(static_cast<Role>(static_cast<int>(foot) + 1)))
    add_under(ankle, {0, 0, kLeastTip * rig.height_m});
  return points;
}

}  // namespace

Sole::Sole(const Rig& rig, Role foot) : ankle_(rig.humanoid[foot]), flat_depth_(RestPosition(rig, foot).y()) {
  const std::vector<SkinPoint>& own = rig.feet[foot == Role::kLeftFoot ? 0 : 1];
  const std::vector<SkinPoint> points = own.empty() ? GuessSole(rig, foot) : own;
  heights_.resize(std::ssize(points));
  for (Eigen::Index point = 0; point < heights_.size(); ++point) {
    for (const auto& [joint, weight, in_joint] : points[point].shares) {
      Eigen::MatrixX4d& rows = shares_.try_emplace(joint, Eigen::MatrixX4d::Zero(heights_.size(), 4)).first->second;
      rows.row(point) += weight * in_joint.homogeneous();
    }
  }
}

double Sole::Depth(std::span<const Rigid3d> world_from_joint) const {
  heights_.setZero();
  for (const auto& [joint, rows] : shares_) {
    const Eigen::Vector3d up = world_from_joint[joint].rotation.conjugate() * Eigen::Vector3d::UnitY();
    heights_ += up.x() * rows.col(0) + up.y() * rows.col(1) + up.z() * rows.col(2) +
                world_from_joint[joint].translation.y() * rows.col(3);
  }
  return heights_.size() == 0 ? 0 : world_from_joint[ankle_].translation.y() - heights_.minCoeff();
}

}  // namespace driftless
