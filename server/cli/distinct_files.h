#pragma once

#include <filesystem>
#include <vector>

namespace driftless {

// Without links and dots, so that two names of one file are equal.
std::filesystem::path RealPath(const std::filesystem::path& path);

// Throws UsageError if an output is also an input, or another output.
void RefuseOverwriting(std::vector<std::filesystem::path> inputs, const std::vector<std::filesystem::path>& outputs);

}  // namespace driftless
