#include "tracking/chamfer/backend_choice.h"

#include <fmt/core.h>

#include "base/error.h"
#include "cuda/contract/comparison.h"
#include "tracking/chamfer/cpu_backend.h"

namespace driftless {

BackendChoice ChooseBackend(BackendRequest request, const BackendMaker& make_gpu, std::string_view setting) {
  const std::unique_ptr<ChamferBackend> cpu = MakeCpuBackend();
  if (request == BackendRequest::kCpu) return {MakeCpuBackend, cpu->Name()};

  std::string obstacle;
  try {
    const std::unique_ptr<ChamferBackend> gpu = make_gpu();
    const std::optional<std::string> disagreement = QuickDisagreement(*gpu, *cpu);
    if (!disagreement) return {make_gpu, gpu->Name()};
    obstacle = fmt::format("{} disagrees with the CPU: {}", gpu->Name(), *disagreement);
  } catch (const CudaError& error) {
    obstacle = error.what();
  }
  if (request == BackendRequest::kCuda) {
    throw InputError(fmt::format("{0} cuda cannot be used because {1}; use {0} cpu.", setting, obstacle));
  }
  return {MakeCpuBackend, fmt::format("{}, because {}", cpu->Name(), obstacle)};
}

}  // namespace driftless
