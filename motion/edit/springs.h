#pragma once

// Squash and stretch. A bone's end is a unit mass that can move along the bone, with the force -k d - b v.

#include "motion/suit_recording.h"

namespace driftless {

struct Spring {
  double stiffness = 400;  // k, in 1/s².
  double damping = 12;     // b, in 1/s.
};

// From a joint to its furthest child.
struct SpringBone {
  int joint = 0, end = 0;
  Spring spring;
};

// By a joint's name in any letter case, or its role. Throws InputError.
SpringBone FindBone(const SuitRecording& motion, std::string_view name);

// The bones' lengths follow their springs, between a half and one and a half times their own. The joints at their ends
// get position channels. Resting feet stay where they were.
Clip MakeSpringy(const SuitRecording& motion, std::vector<SpringBone> bones);

// The spring that best explains how a bone's length varies in an example, by linear regression. Throws InputError if
// none does.
Spring FitSpring(const Clip& example, const SpringBone& bone);

// For each frame, the bone's length over that at rest. To keep its volume, its thickness is over the root of that.
std::vector<double> StretchOf(const Clip& clip, const Pose& rest, const SpringBone& bone);

}  // namespace driftless
