#pragma once

#include <toml++/toml.h>

#include <filesystem>

namespace driftless {

// Throws InputError, which names the line. It never repeats a value, as that may hold a camera's password.
toml::table ReadTomlFile(const std::filesystem::path& path);

}  // namespace driftless
