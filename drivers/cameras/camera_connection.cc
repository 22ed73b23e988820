#include "drivers/cameras/camera_connection.h"

#include <fmt/format.h>

#include "base/error.h"
#include "drivers/cameras/device_modes.h"
#include "drivers/cameras/input.h"

namespace driftless {
namespace {

// Fewer frames of another size than this in a row are taken for damage.
constexpr int kFramesOfANewSize = 5;
// A driver's timestamp that is older than this, or in the future, is on some other clock than the monotonic one.
constexpr Duration kOldestDriverTime = std::chrono::seconds(10);

}  // namespace

void CheckSourceSize(const LiveCameraOptions& options, ImageSize size, std::string_view subject) {
  if (!options.size || size == *options.size) return;
  std::string remedy = "ask for a size that it offers, or change it in its settings";
  if (IsLiveSource(options.source) && !IsStreamUrl(options.source)) {
    const std::vector<std::string> modes = DescribeDeviceModes(options.source);
    if (!modes.empty()) remedy = fmt::format("choose from {}", fmt::join(modes, ", "));
  }
  throw InputError(fmt::format("{} gives {}x{}, not {}x{}; {}.", subject, size.width, size.height, options.size->width,
                               options.size->height, remedy));
}

CameraConnection::CameraConnection(const LiveCameraOptions& options, ServerTime origin, std::stop_token stop,
                                   PacketCollector* collector)
    : origin_(origin),
      stop_(std::move(stop)),
      longest_silence_(options.longest_silence),
      is_device_(!IsStreamUrl(options.source)),
      decoder_(Open(options), collector),
      first_(Decode()) {
  if (!first_) decoder_.Refuse("sent no picture that can be decoded in time; check that it is streaming");
  damage_offset_ = -decoder_.damaged_packet_count();  // Joining a stream between key frames is no damage.
  stored_size_ = {first_->width, first_->height};
  const Orientation orientation = OrientationOf(*first_, decoder_.stream()).MirroredIf(options.mirrored);
  converter_.emplace(orientation, UprightFormatOf(*first_, orientation));
  CheckSourceSize(options, format().size, "The camera " + DescribeLiveSource(options.source));
}

Input CameraConnection::Open(const LiveCameraOptions& options) {
  const auto must_give_up = [](void* opaque) {
    const auto& self = *static_cast<CameraConnection*>(opaque);
    return int{self.stop_.stop_requested() || self.has_fallen_silent()};
  };
  Input input{.subject = "The camera " + DescribeLiveSource(options.source), .interrupt = {must_give_up, this}};
  if (is_device_) {
    OpenDevice(options, input);
  } else {
    OpenStream(options.source, input);
  }
  return input;
}

OwnedFrame CameraConnection::Decode() {
  OwnedFrame frame(Allocated(av_frame_alloc()));
  return decoder_.Decode(*frame) ? std::move(frame) : nullptr;
}

OwnedFrame CameraConnection::DecodeAtItsSize() {
  for (int strays = 1;; ++strays) {
    waiting_since_ = ServerClock::now();
    OwnedFrame frame = Decode();
    const bool is_stray = frame && ImageSize{frame->width, frame->height} != stored_size_;
    damage_offset_ += int{is_stray};
    damaged_packet_count_ = decoder_.damaged_packet_count() + damage_offset_;
    if (!is_stray) return frame;
    if (strays == kFramesOfANewSize) {
      decoder_.Refuse(fmt::format("changed from {}x{} to {}x{}; keep it at one size and orientation",
                                  stored_size_.width, stored_size_.height, frame->width, frame->height));
    }
  }
}

ServerTime CameraConnection::TimeOf(const AVFrame& frame) {
  const ServerTime arrival = decoder_.last_arrival();
  const std::optional<Duration> timestamp = decoder_.TimestampOf(frame);
  const ServerTime claimed(timestamp.value_or(Duration::min()));
  if (is_device_ && claimed <= arrival && claimed > arrival - kOldestDriverTime) return claimed;
  return clock_.Stamp(arrival, timestamp);
}

std::optional<HeldFrame> CameraConnection::Next() {
  OwnedFrame frame = first_ ? std::move(first_) : DecodeAtItsSize();
  if (!frame) return std::nullopt;
  const VideoTime time(TimeOf(*frame) - origin_);
  const std::uint8_t* decoded = frame->data[0];
  HalveColorRows(*frame);
  if (!converter_->Convert(*frame)) decoder_.Refuse("has pixels that FFmpeg cannot convert; set it to MJPEG or H.264");
  const FrameView view = ViewOf(*frame, format().encoding, time);
  if (decoder_.stream().codecpar->codec_id != AV_CODEC_ID_RAWVIDEO || frame->data[0] != decoded) {
    return HeldFrame{view, std::move(frame)};
  }
  // The device needs its buffer back, and returns under its old name only if it has been closed.
  auto copy = std::make_shared<const Frame>(view);
  return HeldFrame{copy->view(), copy};
}

std::optional<double> CameraConnection::claimed_rate() const {
  const AVRational rate = decoder_.stream().avg_frame_rate;
  return rate.num > 0 && rate.den > 0 ? std::optional(av_q2d(rate)) : std::nullopt;
}

}  // namespace driftless
