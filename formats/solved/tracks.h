#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "motion/clip.h"

namespace driftless {

// One joint's motion, relative to its parent.
struct JointTrack {
  std::vector<Eigen::Quaterniond> rotations;  // For each frame, on the same side as the one before.
  std::vector<Eigen::Vector3d> translations;  // For each frame, or just one if they are all the same.
};

JointTrack TrackOf(const Clip& clip, int joint);

// A name as UTF-8 without control characters, of at most 200 bytes.
std::string AsLabel(std::string_view name);

}  // namespace driftless
