#pragma once

#include <filesystem>
#include <vector>

namespace driftless {

// Throws UsageError if an output is also an input, or another output.
void RefuseOverwriting(std::vector<std::filesystem::path> inputs, const std::vector<std::filesystem::path>& outputs);

}  // namespace driftless
