#include "motion/feet/limb_points.h"

#include "motion/figure.h"

namespace driftless {
namespace {

// The ends of the line on the sole about which a foot can pivot, from below the ankle. Many skeletons have no toes, and
// none has a heel.
constexpr double kHeelPerHeight = 0.03;
constexpr double kToePerHeight = 0.1;

}  // namespace

LimbPointFinder::LimbPointFinder(const SuitRecording& suit) {
  using enum Role;
  const Humanoid& joints = suit.humanoid;
  sides_ = {Side{joints[kLeftFoot], joints[kLeftUpperLeg], joints[kLeftHand], joints[kLeftUpperArm]},
            Side{joints[kRightFoot], joints[kRightUpperLeg], joints[kRightHand], joints[kRightUpperArm]}};

  const Figure figure(suit.clip.skeleton(), joints, suit.standing_pose);
  const std::vector<Rigid3d> standing = WorldPoses(suit.clip.skeleton(), suit.standing_pose);
  const Eigen::Vector3d up = Eigen::Vector3d::UnitY();
  const Eigen::Vector3d forwards = (figure[kLeftUpperLeg] - figure[kRightUpperLeg]).cross(up).normalized();
  const double ankle_height_m = (figure[kLeftFoot].y() + figure[kRightFoot].y()) / 2 - figure.SoleLevel();
  for (Side& side : sides_) {
    const Eigen::Quaterniond foot_from_world = standing[side.ankle].rotation.conjugate();
    side.heel_in_foot = foot_from_world * (-ankle_height_m * up - kHeelPerHeight * suit.height_m * forwards);
    side.toe_in_foot = foot_from_world * (-ankle_height_m * up + kToePerHeight * suit.height_m * forwards);
  }
}

BothSides<LimbPoints> LimbPointFinder::Find(std::span<const Rigid3d> world_from_joint) const {
  BothSides<LimbPoints> found;
  for (const int index : {0, 1}) {
    const Side& side = sides_[index];
    const Rigid3d& world_from_foot = world_from_joint[side.ankle];
    found[index].col(kAnklePoint) = world_from_foot.translation;
    found[index].col(kHeelPoint) = world_from_foot * side.heel_in_foot;
    found[index].col(kToePoint) = world_from_foot * side.toe_in_foot;
    found[index].col(kHipPoint) = world_from_joint[side.hip].translation;
    found[index].col(kWristPoint) = world_from_joint[side.wrist].translation;
    found[index].col(kShoulderPoint) = world_from_joint[side.shoulder].translation;
  }
  return found;
}

}  // namespace driftless
