#pragma once

#include "tracking/chamfer/backend_choice.h"

namespace driftless {

// These two never throw CudaError. At the GPU's first, that call and all later ones go to the CPU, also in all others
// that share the `failure`. The back end draws on the CPU.
BackendMaker GuardFits(BackendMaker make_gpu, std::shared_ptr<GpuFailure> failure);
NetworkMaker GuardNetwork(BackendMaker make_gpu, std::shared_ptr<GpuFailure> failure);

}  // namespace driftless
