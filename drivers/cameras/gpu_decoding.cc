#include "drivers/cameras/gpu_decoding.h"

#include "cuda/cuda_error.h"

// FFmpeg's header needs only these of the toolkit's, which a build for the CPU lacks.
#define CUDA_VERSION 0
using CUcontext = struct CUctx_st*;
using CUstream = struct CUstream_st*;

extern "C" {
#include <libavutil/hwcontext.h>
#include <libavutil/hwcontext_cuda.h>
#include <libavutil/imgutils.h>
}
#undef CUDA_VERSION

namespace driftless {

GpuDecoding::GpuDecoding(std::shared_ptr<PictureStore> store)
    : store_(std::move(store)), device_(av_hwdevice_ctx_alloc(AV_HWDEVICE_TYPE_CUDA)) {
  SilenceFfmpegLog();
  if (!device_) throw CudaError("this FFmpeg was built without NVDEC");
  auto& cuda = *static_cast<AVCUDADeviceContext*>(reinterpret_cast<AVHWDeviceContext*>(device_->data)->hwctx);
  cuda.cuda_ctx = static_cast<CUcontext>(store_->context());
  cuda.stream = static_cast<CUstream>(store_->stream());
  if (av_hwdevice_ctx_init(device_.get()) < 0) throw CudaError("FFmpeg cannot use the driver");
}

void GpuDecoding::Attach(AVCodecContext& decoder) const {
  decoder.hw_device_ctx = Allocated(av_buffer_ref(device_.get()));
  decoder.thread_count = 1;  // Each would take one of the GPU's 32 surfaces.
}

// Not av_hwframe_transfer_data(), which reports success when a copy fails.
std::shared_ptr<const DevicePicture> GpuDecoding::Bring(AVFrame& frame) {
  const AVPixelFormat layout = frame.format == AV_PIX_FMT_CUDA
                                   ? reinterpret_cast<const AVHWFramesContext*>(frame.hw_frames_ctx->data)->sw_format
                                   : AV_PIX_FMT_NONE;
  if (layout != AV_PIX_FMT_NV12 && layout != AV_PIX_FMT_P010)
    throw CudaError("the GPU does not decode this kind of video");
  if (host_->format != layout || host_->width != frame.width || host_->height != frame.height ||
      av_frame_is_writable(host_.get()) == 0) {
    av_frame_unref(host_.get());
    host_->format = layout;
    host_->width = frame.width;
    host_->height = frame.height;
    if (av_frame_get_buffer(host_.get(), 0) < 0) throw std::bad_alloc();
  }
  const PictureStore::Extent extent{av_image_get_linesize(layout, frame.width, 1), frame.height};
  const std::shared_ptr kept =
      store_->Keep({{frame.data[0], frame.linesize[0]}, {frame.data[1], frame.linesize[1]}}, extent);
  store_->Fetch(*kept, extent, host_->data[0], host_->data[1], host_->linesize[0]);
  const OwnedFrame copy(Allocated(av_frame_clone(host_.get())));
  if (av_frame_copy_props(copy.get(), &frame) < 0) throw std::bad_alloc();
  av_frame_unref(&frame);
  av_frame_move_ref(&frame, copy.get());
  return kept;
}

}  // namespace driftless
