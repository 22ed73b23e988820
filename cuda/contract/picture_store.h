#pragma once

#include <memory>

#include "cuda/contract/shot.h"

namespace driftless {

// Keeps decoded pictures on a GPU, where fits and the network read them. A decoder has too few surfaces of its own to
// lend them out. The calls wait for their copies, and throw CudaError.
class PictureStore {
 public:
  // Of the luma. The other plane has rows as long, and half as many.
  struct Extent {
    int row_bytes = 0, rows = 0;
  };

  virtual ~PictureStore() = default;

  // The CUcontext and the CUstream in which a decoder is to work.
  virtual void* context() const = 0;
  virtual void* stream() const = 0;

  // Copies a picture from either side. Its place is used again once the result, which may outlive this, is released.
  virtual std::shared_ptr<const DevicePicture> Keep(const DevicePicture& source, Extent extent) = 0;
  // Copies one to the host, for the work that is the CPU's and in case the GPU fails.
  virtual void Fetch(const DevicePicture& kept, Extent extent, std::uint8_t* luma, std::uint8_t* chroma,
                     std::ptrdiff_t stride) = 0;
};

// For checks: lays out the three planes of a picture with even sides as a decoder would, and keeps that.
std::shared_ptr<const DevicePicture> KeepPlanes(PictureStore& store, const Plane (&planes)[3], int width, int height);

}  // namespace driftless
