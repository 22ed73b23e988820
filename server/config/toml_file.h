#pragma once

#include <toml++/toml.h>

#include <filesystem>

namespace driftless {

// No more of it than ParseToml() needs to refuse it as too large. Throws InputError.
std::string ReadTomlText(const std::filesystem::path& path);

// Throws InputError, which names the line. It never repeats a value, as that may hold a password or the token.
toml::table ParseToml(const std::string& text, const std::filesystem::path& path);

}  // namespace driftless
