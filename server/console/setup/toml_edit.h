// A configuration as JSON, and back into the file that people have written.
#pragma once

#include "server/console/json/json.h"

namespace driftless::console {

// Throws InputError, which names `file`.
Json TomlAsJson(const std::string& text, const std::filesystem::path& file);
// Keys that are null are left out.
std::string JsonAsToml(const Json& document);

// `text`, with the fewest lines changed that make it `wanted`, so that comments and layout stay. Nullopt if it is
// written in a way that cannot be edited so, as with tables in braces. Both must be valid configurations.
std::optional<std::string> EditToml(const std::string& text, const Json& wanted);

}  // namespace driftless::console
