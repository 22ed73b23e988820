#pragma once

#include <functional>
#include <memory>
#include <ostream>
#include <vector>

#include "cuda/checks/checks.h"

namespace driftless {

struct ProgramOptions {
  std::vector<Check> checks = AllChecks();
  std::vector<Lattice> timed_lattices = {MakeLattice(3, 3, 2), MakeLattice(13, 13, 13), MakeLattice(50, 50, 50)};
  bool time_stages = true;
  double seconds_per_stage = 0.3;  // A stage repeats for this long, and runs at least once.
};

// Runs the checks and, if all pass, times each stage beside the scalar reference. Returns the exit status.
int CheckAndTime(const std::function<std::unique_ptr<ChamferBackend>()>& make_backend, const ProgramOptions& options,
                 std::ostream& out, std::ostream& errors);

}  // namespace driftless
