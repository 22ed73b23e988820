#pragma once

#include <filesystem>
#include <iosfwd>

#include "tracking/estimation/profile.h"

namespace driftless {

// Throws InputError.
Profile ReadProfile(const std::filesystem::path& path);
// Also if the actor's height was given, by the flag or key `height_name`, and is another.
Profile ReadProfile(const std::filesystem::path& path, std::optional<double> height_m, std::string_view height_name);
// Of such a file's text, which messages call `name`.
Profile ParseProfile(const std::string& text, const std::string& name);
void WriteProfile(const Profile& profile, std::ostream& text);

}  // namespace driftless
