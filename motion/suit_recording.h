#pragma once

#include <filesystem>
#include <optional>
#include <string>

#include "motion/clip.h"
#include "motion/humanoid.h"
#include "motion/length_unit.h"

namespace driftless {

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
  bool file_is_z_up = false;  // If so, `clip` has been turned to Y up.
};

// Throws InputError if the file is no BVH, or if its skeleton lacks a role that a person needs.
// A skeleton without frames is accepted.
SuitRecording LoadSuitRecording(const std::filesystem::path& path,
                                const std::optional<std::filesystem::path>& joint_map = std::nullopt);

// The same for a clip already read, whose lengths are in any unit. Errors name `file_name`.
SuitRecording MakeSuitRecording(Clip clip, const Humanoid& humanoid, const std::string& file_name);

// Throws InputError, which lists the roles that a person needs and `humanoid` lacks.
void RequireRoles(const Humanoid& humanoid, const std::string& file_name);

}  // namespace driftless
