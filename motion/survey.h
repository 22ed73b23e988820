#pragma once

// What is needed to judge a clip whose conventions are still unknown.

#include <optional>
#include <vector>

#include "motion/clip.h"
#include "motion/humanoid.h"

namespace driftless {

Pose PoseInFrame(const Clip& clip, int frame);

// Enough frames to judge a whole take by, from `first` on.
std::vector<int> SpreadFrames(const Clip& clip, int first);

// The nearest of the six directions along the axes.
Eigen::Vector3d NearestAxis(const Eigen::Vector3d& direction);

// The shortest turn between two directions, and half a turn about X, or else Z, between opposite ones.
Eigen::Quaterniond ShortestTurn(const Eigen::Vector3d& from, const Eigen::Vector3d& to);

// The rotation that takes `main` to `main_goal`, and `side` as near to `side_goal` as that allows.
Eigen::Quaterniond RotationFromAxes(const Eigen::Vector3d& main, const Eigen::Vector3d& main_goal,
                                    const Eigen::Vector3d& side, const Eigen::Vector3d& side_goal);

// In the world, from the ankle to the toes or else to the foot's end site. Zero if there is neither.
Eigen::Vector3d AlongFoot(const Skeleton& skeleton, const Humanoid& humanoid, std::span<const Rigid3d> world_from_joint,
                          Role foot);

// The axis along which a pose stands, if any. Bones that all lie along one axis may have straight legs too, but then
// the feet point down or the arms up.
std::optional<Eigen::Vector3d> StandingAxis(const Skeleton& skeleton, const Humanoid& humanoid, const Pose& pose);

}  // namespace driftless
