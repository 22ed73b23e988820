#include "cuda/cuda_backend.h"

namespace driftless {

constexpr const char* kWhy = "this program was built without CUDA";

std::unique_ptr<ChamferBackend> MakeCudaBackend() { throw NoGpuError(kWhy); }

GpuLimits MeasureGpuLimits(std::size_t /*bytes*/) { throw NoGpuError(kWhy); }

}  // namespace driftless
