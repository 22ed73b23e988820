#pragma once

#include <filesystem>
#include <optional>

#include "motion/rig/character.h"

namespace driftless {

// From a BVH, glTF or VRM file, in any standing pose. Throws InputError, which lists the roles that it lacks.
Character LoadCharacter(const std::filesystem::path& path, const std::optional<std::filesystem::path>& joint_map);

}  // namespace driftless
