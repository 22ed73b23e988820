#pragma once

#include <functional>
#include <memory>
#include <string>

#include "cuda/cuda_backend.h"

namespace driftless {

enum class BackendRequest { kAuto, kCpu, kCuda };

using BackendMaker = std::function<std::unique_ptr<ChamferBackend>()>;

struct BackendChoice {
  BackendMaker make;
  std::string description;  // Which back end, and why not the GPU.
};

// A GPU is taken only if it agrees with the CPU on a synthetic picture. If it is asked for and cannot be had, throws
// InputError, which names the flag or key `setting`.
BackendChoice ChooseBackend(BackendRequest request, const BackendMaker& make_gpu = MakeCudaBackend,
                            std::string_view setting = "--backend");

}  // namespace driftless
