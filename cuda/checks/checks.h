#pragma once

// What every chamfer back end must do. It needs no test framework, so it runs wherever there is a GPU.

#include <string>
#include <vector>

#include "cuda/contract/backend.h"
#include "cuda/contract/differences.h"
#include "cuda/contract/scene.h"

namespace driftless {

struct Check {
  std::string name;
  Problem (*run)(ChamferBackend& backend);
};

// Each compares the back end with the scalar reference.
std::vector<Check> ReferenceChecks();

// Each compares it with an answer known beforehand.
std::vector<Check> TruthChecks();

// Each is of whole fits, from the pixels on.
std::vector<Check> FitChecks();

// Each is of what only a GPU does: it keeps frames, and runs the network.
std::vector<Check> DeviceChecks();

inline std::vector<Check> AllChecks() {
  std::vector<Check> checks = ReferenceChecks();
  for (const Check& check : TruthChecks()) checks.push_back(check);
  for (const Check& check : FitChecks()) checks.push_back(check);
  return checks;
}

inline std::vector<Check> AllGpuChecks() {
  std::vector<Check> checks = AllChecks();
  for (const Check& check : DeviceChecks()) checks.push_back(check);
  return checks;
}

}  // namespace driftless
