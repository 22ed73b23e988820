#pragma once

#include <functional>
#include <memory>
#include <ostream>
#include <vector>

#include "cuda/checks/timing.h"

namespace driftless {

struct ProgramOptions {
  std::vector<Check> checks = AllGpuChecks();
  std::optional<TimingOptions> timing;
};

// Runs the checks and, if all pass, the timing. Returns the exit status.
int CheckAndTime(const std::function<std::unique_ptr<ChamferBackend>()>& make_backend, const ProgramOptions& options,
                 std::ostream& out, std::ostream& errors);

}  // namespace driftless
