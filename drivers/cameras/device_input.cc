#include <fcntl.h>
#include <fmt/format.h>
#include <linux/videodev2.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <mutex>
#include <vector>

#include "drivers/cameras/live_input.h"

extern "C" {
#include <libavdevice/avdevice.h>
}

namespace driftless {
namespace {

constexpr ImageSize kLargestDefault{1920, 1080};

// With FFmpeg's names, best first. MJPEG leads because USB 2 carries large raw pictures at only a few a second.
constexpr std::array<std::pair<std::uint32_t, const char*>, 8> kFormats = {{{V4L2_PIX_FMT_MJPEG, "mjpeg"},
                                                                            {V4L2_PIX_FMT_JPEG, "mjpeg"},
                                                                            {V4L2_PIX_FMT_YUV420, "yuv420p"},
                                                                            {V4L2_PIX_FMT_NV12, "nv12"},
                                                                            {V4L2_PIX_FMT_YUYV, "yuyv422"},
                                                                            {V4L2_PIX_FMT_UYVY, "uyvy422"},
                                                                            {V4L2_PIX_FMT_GREY, "gray"},
                                                                            {V4L2_PIX_FMT_H264, "h264"}}};

struct Mode {
  const char* format = nullptr;
  ImageSize size;
};

std::string DescribeDeviceFailure(int status) {
  switch (status) {
    case AVERROR(ENOENT):
      return "does not exist; plug the camera in, or give another /dev/video device";
    case AVERROR(EACCES):
      return "cannot be opened (Permission denied); add your user to the group video";
    case AVERROR(EBUSY):
      return "is busy; close the other program that uses it";
    case AVERROR(ENOTTY):
      return "is not a camera; give a device that captures video, usually the first of a camera's /dev/video devices";
    default:
      return fmt::format("cannot be started ({}); plug it in again, or ask for another size",
                         DescribeFfmpegError(status));
  }
}

// A webcam has a second device for metadata, which only `device_caps` tells from the first.
bool CapturesVideo(int device) {
  v4l2_capability info{};
  if (ioctl(device, VIDIOC_QUERYCAP, &info) < 0) return false;
  const std::uint32_t own = (info.capabilities & V4L2_CAP_DEVICE_CAPS) != 0 ? info.device_caps : info.capabilities;
  return (own & V4L2_CAP_VIDEO_CAPTURE) != 0;
}

// FFmpeg lists a camera's modes only to its log. Of a range of sizes, this gives the largest up to `wanted`.
std::vector<Mode> ListModes(const std::string& path, ImageSize wanted, const Input& input) {
  const int device = open(path.c_str(), O_RDWR | O_NONBLOCK | O_NOCTTY | O_CLOEXEC);
  if (device < 0) input.Refuse(DescribeDeviceFailure(AVERROR(errno)));
  const bool is_camera = CapturesVideo(device);
  std::vector<Mode> modes;
  for (const auto& [code, name] : kFormats) {
    for (v4l2_frmsizeenum entry{.pixel_format = code}; is_camera && ioctl(device, VIDIOC_ENUM_FRAMESIZES, &entry) == 0;
         ++entry.index) {
      modes.push_back({name, entry.type == V4L2_FRMSIZE_TYPE_DISCRETE
                                 ? ImageSize(entry.discrete.width, entry.discrete.height)
                                 : ImageSize(std::min<int>(entry.stepwise.max_width, wanted.width),
                                             std::min<int>(entry.stepwise.max_height, wanted.height))});
    }
  }
  close(device);
  if (!is_camera) input.Refuse(DescribeDeviceFailure(AVERROR(ENOTTY)));
  return modes;
}

// Where no listed mode suits, the format is left to FFmpeg and the nearest size to the driver.
Mode ChooseMode(const std::vector<Mode>& modes, std::optional<ImageSize> size) {
  const auto area = [](const Mode& mode) { return mode.size.width * mode.size.height; };
  std::optional<Mode> best;
  for (const Mode& mode : modes) {
    const bool suits = size ? mode.size == *size
                            : mode.size.width <= kLargestDefault.width && mode.size.height <= kLargestDefault.height;
    if (suits && (!best || area(mode) > area(*best))) best = mode;
  }
  return best.value_or(Mode{.size = size.value_or(kLargestDefault)});
}

}  // namespace

void OpenDevice(const std::string& path, std::optional<ImageSize> size, Input& input) {
  const Mode mode = ChooseMode(ListModes(path, size.value_or(kLargestDefault), input), size);
  static std::once_flag once;
  std::call_once(once, avdevice_register_all);
  const AVInputFormat* v4l2 = av_find_input_format("v4l2");
  if (v4l2 == nullptr) input.Refuse("cannot be opened (No V4L2 input); install an FFmpeg that has it");
  const std::string video_size = fmt::format("{}x{}", mode.size.width, mode.size.height);
  // A blocking read of a device could not be interrupted.
  const int status =
      input.Open(path, v4l2, {{"video_size", video_size.c_str()}, {"input_format", mode.format}}, AVFMT_FLAG_NONBLOCK);
  if (status < 0) input.Refuse(DescribeDeviceFailure(status));
}

}  // namespace driftless
