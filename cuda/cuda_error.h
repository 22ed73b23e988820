#pragma once

#include <stdexcept>

namespace driftless {

// The GPU is missing or has failed. The message is a clause that says why.
class CudaError : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

// The kind of CudaError that is no fault: there is no GPU, no driver, or no CUDA in this build.
class NoGpuError : public CudaError {
 public:
  using CudaError::CudaError;
};

}  // namespace driftless
