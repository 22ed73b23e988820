#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "motion/clip.h"
#include "motion/humanoid.h"

namespace driftless {

struct LengthUnit {
  std::string_view name = "metres";
  double metres = 1;
};

// The unit in which a leg of this length, from hip to ankle, is a person's. BVH states none.
std::optional<LengthUnit> InferLengthUnit(double leg_length);

// A suit's BVH, understood as a person.
struct SuitRecording {
  Clip clip;  // In metres.
  Humanoid humanoid;
  int first_motion_frame = 0;  // 1 after a leading rest pose, which is no part of the performance.
  // The actor standing along +Y, at any place and heading: the leading rest pose or else the zero pose if it stands
  // upright, else the straightest frame, stood up.
  Pose standing_pose;
  double height_m = 0;  // Sole to crown.
  LengthUnit file_unit;
  std::string_view file_up_axis = "Y";  // Or as "Z" or "-Y". `clip` has been turned to Y up.
};

// Of a clip whose lengths are in any unit, and which may have no frames. Throws InputError, which names `file_name`, if
// its skeleton is no person's.
SuitRecording MakeSuitRecording(Clip clip, const Humanoid& humanoid, const std::string& file_name);

// Throws InputError, which lists the roles that a person needs and `humanoid` lacks.
void RequireRoles(const Humanoid& humanoid, const std::string& file_name);

}  // namespace driftless
