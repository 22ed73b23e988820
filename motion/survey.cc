#include "motion/survey.h"

#include <cmath>

#include "motion/figure.h"

namespace driftless {

Pose PoseInFrame(const Clip& clip, int frame) {
  Pose pose;
  clip.GetPose(frame, pose);
  return pose;
}

std::vector<int> SpreadFrames(const Clip& clip, int first) {
  constexpr int kCount = 500;
  std::vector<int> frames;
  for (int frame = first; frame < clip.frame_count(); frame += clip.frame_count() / kCount + 1) frames.push_back(frame);
  return frames;
}

Eigen::Vector3d NearestAxis(const Eigen::Vector3d& direction) {
  int axis = 0;
  direction.cwiseAbs().maxCoeff(&axis);
  return std::copysign(1, direction[axis]) * Eigen::Vector3d::Unit(axis);
}

Eigen::Quaterniond ShortestTurn(const Eigen::Vector3d& from, const Eigen::Vector3d& to) {
  const Eigen::Vector3d a = from.normalized(), b = to.normalized(), axis = a.cross(b);
  const Eigen::Vector3d spare = Eigen::Vector3d::Unit(std::abs(a.x()) < 0.9 ? 0 : 2);
  return RotationBy(std::atan2(axis.norm(), a.dot(b)) *
                    (axis.isZero(1e-9) ? Eigen::Vector3d(spare - spare.dot(a) * a) : axis).normalized());
}

Eigen::Quaterniond RotationFromAxes(const Eigen::Vector3d& main, const Eigen::Vector3d& main_goal,
                                    const Eigen::Vector3d& side, const Eigen::Vector3d& side_goal) {
  const Eigen::Quaterniond swing = ShortestTurn(main, main_goal);
  const Eigen::Vector3d axis = main_goal.normalized(), from = axis.cross(swing * side), to = axis.cross(side_goal);
  return RotationBy(std::atan2(axis.dot(from.cross(to)), from.dot(to)) * axis) * swing;
}

Eigen::Vector3d AlongFoot(const Skeleton& skeleton, const Humanoid& humanoid, std::span<const Rigid3d> world_from_joint,
                          Role foot) {
  const Role toes = foot == Role::kLeftFoot ? Role::kLeftToes : Role::kRightToes;
  const Rigid3d& ankle = world_from_joint[humanoid[foot]];
  if (humanoid.Has(toes)) return world_from_joint[humanoid[toes]].translation - ankle.translation;
  return ankle.rotation * skeleton.joints[humanoid[foot]].end_site.value_or(Eigen::Vector3d::Zero());
}

std::optional<Eigen::Vector3d> StandingAxis(const Skeleton& skeleton, const Humanoid& humanoid, const Pose& pose) {
  using enum Role;
  constexpr double kSteepestSine = 0.9;
  const Figure figure(skeleton, humanoid, pose);
  Eigen::Vector3d up = NearestAxis(figure.LongAxis());
  const auto is_raised = [&](Role shoulder, Role hand) {
    return (figure[hand] - figure[shoulder]).normalized().dot(up) > kSteepestSine;
  };
  if (!figure.Stands(up) || is_raised(kLeftUpperArm, kLeftHand) || is_raised(kRightUpperArm, kRightHand))
    return std::nullopt;
  return up;
}

}  // namespace driftless
