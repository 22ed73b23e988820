#pragma once

#include <memory>

#include "motion/suit_recording.h"

namespace driftless {

// A point of a character's own mesh, and the joints that move it.
struct SkinPoint {
  struct Share {
    int joint = 0;
    double weight = 0;
    Eigen::Vector3d in_joint;
  };

  std::vector<Share> shares;
};

// A streamed skeleton, understood as a person. It is in metres, and joint 0 is the hips. With no rotations it stands in
// a T-pose on Y = 0, facing +Z with its left at +X. Every joint has all six channels.
struct Rig {
  Skeleton skeleton;
  Humanoid humanoid;
  double height_m = 0;  // Sole to crown.
  // The outline of the left and the right foot, if the rig has a mesh. Else their soles are guessed from the joints.
  std::array<std::vector<SkinPoint>, 2> feet;
};

// Rigs never change. Another pointer means another skeleton.
using SharedRig = std::shared_ptr<const Rig>;

inline constexpr int kMostRigJoints = 256;

// Finds the roles by the joints' names, gives the joints their channels, and sets the hips' offset so that the soles
// are on the floor. Throws InputError, with a clause such as "the skeleton has no joint known as left_foot", unless
// this is a person of a possible size who stands upright, with the hips as joint 0.
// Roles that are `given` are not looked for.
SharedRig MakeRig(Skeleton skeleton, const Humanoid& given = EmptyHumanoid());

// In the T-pose. The rig must have the role.
Eigen::Vector3d RestPosition(const Rig& rig, Role role);

// Of the skeleton with no rotations: thigh and shin, as the mean of both sides.
double RestLegLength(const Skeleton& skeleton, const Humanoid& humanoid);

// With no frames, for what takes its measurements from a recording.
SuitRecording AsRecording(const Rig& rig);

}  // namespace driftless
