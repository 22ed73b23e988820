#include "cuda/cuda_backend.h"

namespace driftless {

std::unique_ptr<ChamferBackend> MakeCudaBackend() { throw NoGpuError("this program was built without CUDA"); }

}  // namespace driftless
