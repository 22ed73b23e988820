#include <unistd.h>

#include <cerrno>

#include "server/config/doctor/checklist.h"

namespace driftless {

// Only warnings, as a server that records nothing needs no folder.
void ExamineTakesFolder(const std::filesystem::path& folder, Checklist& list) {
  constexpr double kLeastFreeGb = 1;
  std::error_code error;
  std::filesystem::path nearest = folder;  // The server makes what is missing.
  while (!exists(nearest, error) && nearest.has_relative_path()) nearest = nearest.parent_path();
  if (access((nearest / ".").c_str(), W_OK | X_OK) != 0) {
    list.Warn("takes", fmt::format("Takes cannot be written to {} ({}); set record.folder to one that the server may "
                                   "write to.",
                                   folder.string(), std::generic_category().message(errno)));
    return;
  }
  const double free_gb = static_cast<double>(space(nearest, error).available) / 1e9;
  if (error) {
    list.Warn("takes", fmt::format("The free space of {} is unknown ({}); check that it has room.", folder.string(),
                                   error.message()));
  } else if (free_gb < kLeastFreeGb) {
    list.Warn("takes", fmt::format("{} has only {:.2f} GB free, which a camera fills in minutes; free some space, or "
                                   "set record.folder to another disk.",
                                   folder.string(), free_gb));
  } else {
    list.Pass("takes", fmt::format("They go to {}, which has {:.1f} GB free.", folder.string(), free_gb));
  }
}

}  // namespace driftless
