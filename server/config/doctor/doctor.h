#pragma once

#include <filesystem>
#include <iosfwd>
#include <optional>

namespace driftless {

// Checks a configuration and all that it names, or without one the machine, and prints a line for each check. It goes
// on after failures, and returns false if there was one. Warnings are no failures.
bool RunDoctor(const std::optional<std::filesystem::path>& config, std::ostream& out);

}  // namespace driftless
