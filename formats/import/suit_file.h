#pragma once

#include <filesystem>
#include <optional>

#include "motion/suit_recording.h"

namespace driftless {

// Throws InputError if the file is no BVH, or if its skeleton lacks a role that a person needs.
// A skeleton without frames is accepted.
SuitRecording LoadSuitRecording(const std::filesystem::path& path,
                                const std::optional<std::filesystem::path>& joint_map = std::nullopt);

}  // namespace driftless
