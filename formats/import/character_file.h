#pragma once

#include <filesystem>
#include <memory>
#include <optional>

#include "motion/rig/character.h"

namespace driftless {

struct RiggedScene;

struct CharacterFile : Character {
  std::shared_ptr<const RiggedScene> rigged;  // None for a BVH, which is only a skeleton.
  std::vector<std::string> warnings;
};

// From a BVH, glTF, VRM or FBX file. Throws InputError, which lists the roles that it lacks, and calls the joint map by
// the name that the user gives it with.
CharacterFile LoadCharacter(const std::filesystem::path& path, const std::optional<std::filesystem::path>& joint_map,
                            std::string_view joint_map_name = "--target-joint-map");

}  // namespace driftless
