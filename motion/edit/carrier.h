#pragma once

// Moving a whole body, whichever joint holds its travel.

#include "motion/suit_recording.h"

namespace driftless {

// The joint that takes the body about: the highest one above the hips that moves, as a root-motion bone does, else the
// hips if they have position channels, else the root.
int CarrierOf(const SuitRecording& motion);

// Moves `carrier`, and all below it, in the world.
void Carry(const Skeleton& skeleton, int carrier, const Rigid3d& move, Pose& pose);
// The same in one frame of a clip. A root gets the channels for it.
void Carry(int carrier, const Rigid3d& move, int frame, Clip& clip);

Rigid3d WorldPoseAt(const Clip& clip, int frame, int joint);

// The part of a rotation that is about the vertical, as HeadingRotation takes it.
double TurnAboutVerticalRad(const Eigen::Quaterniond& rotation);

inline Eigen::Vector3d AlongFloor(const Eigen::Vector3d& vector) { return {vector.x(), 0, vector.z()}; }

}  // namespace driftless
