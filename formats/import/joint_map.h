#pragma once

#include <filesystem>
#include <iosfwd>
#include <optional>
#include <string>

#include "motion/humanoid.h"

namespace driftless {

// Reads lines of `role = JointName`; other roles stay absent. Throws InputError, which names `file_name` and the line.
Humanoid ReadJointMap(std::istream& text, const std::string& file_name, const Skeleton& skeleton);

// The roles in the joint map, if there is one, and those recognised by name. Some may be missing.
Humanoid FindRoles(const Skeleton& skeleton, const std::optional<std::filesystem::path>& joint_map);

}  // namespace driftless
