#include "server/cli/distinct_files.h"

#include <fmt/core.h>

#include "motion/error.h"

namespace driftless {

namespace fs = std::filesystem;

fs::path RealPath(const fs::path& path) {
  std::error_code error;  // A path that cannot be resolved is reported when it is opened.
  const fs::path real = fs::weakly_canonical(fs::current_path() / path, error);
  return error ? path : real;
}

void RefuseOverwriting(std::vector<fs::path> inputs, const std::vector<fs::path>& outputs) {
  for (const fs::path& output : outputs) {
    for (const fs::path& other : inputs) {
      if (RealPath(output) == RealPath(other)) {
        throw UsageError(
            fmt::format("{} is named twice, and would be overwritten; give each output a new name.", output.string()));
      }
    }
    inputs.push_back(output);
  }
}

}  // namespace driftless
