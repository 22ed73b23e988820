#include "server/cli/distinct_files.h"

#include <fmt/core.h>

#include "motion/error.h"

namespace driftless {
namespace {

namespace fs = std::filesystem;

fs::path Resolved(const fs::path& path) {
  std::error_code error;  // A path that cannot be resolved is reported when it is opened.
  const fs::path resolved = fs::weakly_canonical(fs::current_path() / path, error);
  return error ? path : resolved;
}

}  // namespace

void RefuseOverwriting(std::vector<fs::path> inputs, const std::vector<fs::path>& outputs) {
  for (const fs::path& output : outputs) {
    for (const fs::path& other : inputs) {
      if (Resolved(output) == Resolved(other)) {
        throw UsageError(
            fmt::format("{} is named twice, and would be overwritten; give each output a new name.", output.string()));
      }
    }
    inputs.push_back(output);
  }
}

}  // namespace driftless
