#include "tests/drivers/cameras/fake_webcam.h"

#include <fcntl.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <atomic>
#include <cstdarg>

namespace driftless {
namespace {

constexpr std::uint32_t kBufferCount = 4;
constexpr std::uint32_t kBufferSize = 1 << 16;

std::atomic<FakeWebcam*> plugged_in = nullptr;

}  // namespace

FakeWebcam::FakeWebcam(std::vector<Mode> modes) : modes_(std::move(modes)) {
  scratch_.Write("video", std::string(kBufferCount * kBufferSize, '\0'));
  plugged_in = this;
}

FakeWebcam::~FakeWebcam() { plugged_in = nullptr; }

void FakeWebcam::set_fault(Fault fault) {
  const std::lock_guard lock(mutex_);
  fault_ = fault;
}

int FakeWebcam::ListSize(v4l2_frmsizeenum& entry) const {
  std::uint32_t index = 0;
  for (const Mode& mode : modes_) {
    if (mode.format != entry.pixel_format || index++ != entry.index) continue;
    entry.type = V4L2_FRMSIZE_TYPE_DISCRETE;
    entry.discrete = v4l2_frmsize_discrete(mode.size.width, mode.size.height);
    return 0;
  }
  return EINVAL;
}

// Like a real driver, it changes a request that it cannot meet, and does not fail.
int FakeWebcam::SetFormat(v4l2_pix_format& format) {
  if (fault_ == Fault::kBusy) return EBUSY;
  mode_ = &modes_.front();
  for (const Mode& mode : modes_) {
    if (mode.format == format.pixelformat && mode.size == ImageSize(format.width, format.height)) mode_ = &mode;
  }
  format = v4l2_pix_format(mode_->size.width, mode_->size.height, mode_->format, V4L2_FIELD_NONE);
  return 0;
}

int FakeWebcam::Dequeue(int device, v4l2_buffer& buffer) {
  if (fault_ == Fault::kUnplugged) return ENODEV;
  const auto now = std::chrono::steady_clock::now();
  if (fault_ == Fault::kSilent || mode_->picture.empty() || queued_.empty() || now < next_frame_) {
    return (fcntl(device, F_GETFL) & O_NONBLOCK) != 0 ? EAGAIN : EDEADLK;  // A real one would block.
  }
  next_frame_ = now + std::chrono::milliseconds(10);
  buffer.index = queued_.front();
  queued_.pop_front();
  buffer.bytesused = pwrite(device, mode_->picture.data(), mode_->picture.size(), buffer.index * kBufferSize);
  if (fault_ == Fault::kSpoilsFrames) buffer.flags |= V4L2_BUF_FLAG_ERROR;
  return 0;
}

int FakeWebcam::Answer(int device, unsigned request, void* argument) {
  const std::lock_guard lock(mutex_);
  auto* buffer = static_cast<v4l2_buffer*>(argument);
  switch (request) {
    case VIDIOC_QUERYCAP:
      *static_cast<v4l2_capability*>(argument) = {
          .capabilities = V4L2_CAP_VIDEO_CAPTURE | V4L2_CAP_META_CAPTURE | V4L2_CAP_STREAMING | V4L2_CAP_DEVICE_CAPS,
          .device_caps =
              std::uint32_t(fault_ == Fault::kMetadataOnly ? V4L2_CAP_META_CAPTURE : V4L2_CAP_VIDEO_CAPTURE)};
      return 0;
    case VIDIOC_ENUM_FRAMESIZES:
      return ListSize(*static_cast<v4l2_frmsizeenum*>(argument));
    case VIDIOC_S_FMT:
      return SetFormat(static_cast<v4l2_format*>(argument)->fmt.pix);
    case VIDIOC_REQBUFS:
      static_cast<v4l2_requestbuffers*>(argument)->count = kBufferCount;
      queued_.clear();
      return 0;
    case VIDIOC_QUERYBUF:
      buffer->length = kBufferSize;
      buffer->m.offset = buffer->index * kBufferSize;
      return 0;
    case VIDIOC_QBUF:
      queued_.push_back(buffer->index);
      return 0;
    case VIDIOC_DQBUF:
      return Dequeue(device, *buffer);
    case VIDIOC_G_INPUT:
    case VIDIOC_ENUMINPUT:
    case VIDIOC_STREAMON:
    case VIDIOC_STREAMOFF:
      return 0;
    default:
      return ENOTTY;
  }
}

extern "C" int ioctl(int descriptor, unsigned long request, ...) noexcept {
  va_list arguments;
  va_start(arguments, request);
  void* argument = va_arg(arguments, void*);
  va_end(arguments);
  FakeWebcam* webcam = plugged_in;
  if (webcam == nullptr || _IOC_TYPE(request) != 'V') return syscall(SYS_ioctl, descriptor, request, argument);
  errno = webcam->Answer(descriptor, request, argument);
  return errno == 0 ? 0 : -1;
}

}  // namespace driftless
