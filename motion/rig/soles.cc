#include "motion/rig/soles.h"

#include <algorithm>

namespace driftless {

Sole::Sole(const Rig& rig, Role foot, Role toes) {
  // Shares of the height, from the ankle forwards. No skeleton has a heel, and many have no toes.
  constexpr double kHeel = -0.03, kBall = 0.075, kTip = 0.11;
  const Eigen::Vector3d ankle = RestPosition(rig, foot), forwards = rig.height_m * Eigen::Vector3d::UnitZ();
  const bool has_toes = rig.humanoid.Has(toes);
  const Eigen::Vector3d ball = has_toes ? RestPosition(rig, toes) : Eigen::Vector3d(ankle + kBall * forwards);
  const auto under = [&](Role role, const Eigen::Vector3d& point) {
    return std::pair(rig.humanoid[role],
                     Eigen::Vector3d(Eigen::Vector3d(point.x(), 0, point.z()) - RestPosition(rig, role)));
  };
  const Role front = has_toes ? toes : foot;
  points_ = {under(foot, ankle + kHeel * forwards), under(foot, ball), under(front, ball + (kTip - kBall) * forwards)};
}

double Sole::Lowest(std::span<const Rigid3d> world_from_joint) const {
  double lowest = HUGE_VAL;
  for (const auto& [joint, point] : points_) lowest = std::min(lowest, (world_from_joint[joint] * point).y());
  return lowest;
}

}  // namespace driftless
