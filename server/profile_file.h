#pragma once

#include <filesystem>
#include <iosfwd>

#include "tracking/learning/profile.h"

namespace driftless {

// Throws InputError.
Profile ReadProfile(const std::filesystem::path& path);
void WriteProfile(const Profile& profile, std::ostream& text);

}  // namespace driftless
