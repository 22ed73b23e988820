#pragma once

#include <memory>

#include "cuda/contract/backend.h"

namespace driftless {

// Runs on one core, with the widest SIMD that the processor has.
std::unique_ptr<ChamferBackend> MakeCpuBackend();

}  // namespace driftless
