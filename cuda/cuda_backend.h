#pragma once

#include <memory>
#include <stdexcept>

#include "cuda/contract/backend.h"

namespace driftless {

// The GPU is missing or has failed. The message is a clause that says why.
class CudaError : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

// Throws CudaError in a build without CUDA, and on a machine with no driver or no device.
std::unique_ptr<ChamferBackend> MakeCudaBackend();

}  // namespace driftless
