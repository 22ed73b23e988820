#pragma once

#include "cuda/contract/picture_store.h"
#include "drivers/cameras/ffmpeg.h"

namespace driftless {

// NVDEC, through FFmpeg, in the context in which the GPU tracks. Private to this folder. Throws CudaError.
class GpuDecoding {
 public:
  explicit GpuDecoding(std::shared_ptr<PictureStore> store);

  // Before the decoder is opened. FFmpeg still uses the CPU for a stream that the GPU does not take.
  void Attach(AVCodecContext& decoder) const;
  // Replaces a frame on the GPU with its copy on the host, which is valid until the next. Returns the GPU's.
  std::shared_ptr<const DevicePicture> Bring(AVFrame& frame);

 private:
  std::shared_ptr<PictureStore> store_;
  FfmpegOwner<AVBufferRef, av_buffer_unref> device_;
  OwnedFrame host_{Allocated(av_frame_alloc())};
};

}  // namespace driftless
