#include <fmt/format.h>

#include <algorithm>
#include <deque>
#include <utility>

#include "base/error.h"
#include "base/numeric.h"
#include "drivers/cameras/decoder.h"
#include "drivers/cameras/picture_source.h"

namespace driftless {
namespace {

constexpr std::size_t kPacketsForRate = 16;
constexpr std::size_t kMostBytesAhead = 64 << 20;

// Allows for sizes that were rounded to even numbers.
bool HaveSameShape(ImageSize a, ImageSize b) {
  return std::abs(1.0 * a.width * b.height / (1.0 * a.height * b.width) - 1) < 0.01;
}

class PacketSource : public PictureSource {
 public:
  PacketSource(std::string subject, std::function<std::optional<VideoPacket>()> packets,
               std::optional<AVCodecID> forced_codec, const GpuDecoding* gpu)
      : subject_(std::move(subject)), packets_(std::move(packets)), forced_codec_(forced_codec), gpu_(gpu) {
    SilenceFfmpegLog();
    while (ahead_.size() < kPacketsForRate && Fetch()) continue;
    std::vector<VideoTime> times(ahead_.size());
    std::ranges::transform(ahead_, times.begin(), &VideoPacket::time);
    std::ranges::sort(times);
    std::vector<double> steps_s;
    for (std::size_t i = 1; i < times.size(); ++i) {
      if (times[i] > times[i - 1]) steps_s.push_back(ToSeconds(times[i] - times[i - 1]));
    }
    if (!steps_s.empty()) rate_ = std::clamp(1 / Median(steps_s), 1.0, 1000.0);
  }

  std::optional<VideoTime> Decode(AVFrame& frame) override {
    while (codec_ || OpenCodec()) {
      const int status = avcodec_receive_frame(codec_.get(), &frame);
      if (status >= 0 && !gate_->Admits(frame)) continue;
      if (status >= 0 && Accept(frame)) return previous_;
      if (status == AVERROR(EAGAIN) && !is_draining_) {
        SendNext();
      } else if (status == AVERROR_EOF || status == AVERROR(EAGAIN) || ++failures_ > kMostFailures) {
        codec_.reset();
      } else {
        ++damaged_;
      }
    }
    return std::nullopt;
  }

  void SkipTowards(VideoTime time) override {
    for (std::size_t next = 0, bytes = 0; bytes < kMostBytesAhead && (next < ahead_.size() || Fetch()); ++next) {
      if (ahead_[next].time > time) return;
      if (ahead_[next].is_keyframe && ahead_[next].time > previous_) {
        ahead_.erase(ahead_.begin(), ahead_.begin() + static_cast<std::ptrdiff_t>(next));
        codec_.reset();
        next = bytes = 0;
      }
      bytes += ahead_[next].bytes.size();
    }
  }

  Orientation orientation() const override { return Orientation::OfQuarterTurns(kind_.second); }
  Duration nominal_duration() const override { return {}; }
  double nominal_frame_rate() const override { return rate_; }
  int damaged_packet_count() const override { return damaged_; }
  const std::string& subject() const override { return subject_; }

 private:
  static constexpr int kMostFailures = 1000;  // Of one packet.

  bool Fetch() {
    std::optional<VideoPacket> packet = packets_ ? packets_() : std::nullopt;
    if (!packet) packets_ = nullptr;
    if (packet) ahead_.push_back(std::move(*packet));
    return packet.has_value();
  }

  bool HasNext() { return !ahead_.empty() || Fetch(); }

  // For the next keyframe. False if there is none.
  bool OpenCodec() {
    for (; HasNext() && !ahead_.front().is_keyframe; ++damaged_) ahead_.pop_front();
    if (!HasNext()) return false;
    kind_ = {ahead_.front().codec, ahead_.front().quarter_turns};
    const AVCodecID id = forced_codec_.value_or(CodecIdOf(kind_.first));
    const AVCodec* decoder = avcodec_find_decoder(id);
    codec_ = AllocateDecoder(decoder, gpu_);
    if (avcodec_open2(codec_.get(), decoder, nullptr) < 0) {
      throw InputError(fmt::format("{} has pictures that FFmpeg cannot decode; install an FFmpeg that has {}.",
                                   subject_, avcodec_get_name(id)));
    }
    gate_.emplace(*codec_);
    is_draining_ = false;
    return true;
  }

  // After a gap, a recovery point would be decoded on top of the pictures from before it.
  bool MustRecover() const {
    const VideoPacket& next = ahead_.front();
    return gate_->is_open() && next.is_keyframe && next.codec != VideoCodec::kJpeg &&
           next.time > newest_sent_ + FromSeconds((codec_->has_b_frames > 0 ? 8 : 1.75) / rate_) &&
           FramesUntilWhole(next.codec == VideoCodec::kHevc, next.bytes) > 0;
  }

  void SendNext() {
    failures_ = 0;
    is_draining_ =
        !HasNext() || kind_ != std::pair(ahead_.front().codec, ahead_.front().quarter_turns) || MustRecover();
    if (is_draining_) {
      if (avcodec_send_packet(codec_.get(), nullptr) < 0) ++damaged_;
      return;
    }
    VideoPacket& next = ahead_.front();
    const OwnedPacket packet(Allocated(av_packet_alloc()));
    packet->data = reinterpret_cast<std::uint8_t*>(next.bytes.data());  // FFmpeg makes a padded copy.
    packet->size = static_cast<int>(next.bytes.size());
    packet->pts = next.time.time_since_epoch().count();
    packet->flags = next.is_keyframe ? AV_PKT_FLAG_KEY : 0;
    newest_sent_ = std::max(newest_sent_, next.time);
    gate_->Note(*packet);
    if (next.bytes.empty() || avcodec_send_packet(codec_.get(), packet.get()) < 0) ++damaged_;
    ahead_.pop_front();
  }

  // A picture of another shape is not that of the calibration, however it is scaled.
  bool Accept(AVFrame& frame) {
    const VideoTime time{Duration(frame.pts)};
    const ImageSize size = UprightFormatOf(frame, orientation()).size;
    if (time <= previous_ || !HaveSameShape(size, first_size_.value_or(size))) return false;
    if (frame.decode_error_flags != 0) ++damaged_;
    first_size_ = first_size_.value_or(size);
    previous_ = time;
    HalveColorRows(frame);
    return true;
  }

  std::string subject_;
  std::function<std::optional<VideoPacket>()> packets_;  // Empty once they have ended.
  std::optional<AVCodecID> forced_codec_;
  const GpuDecoding* gpu_;
  std::deque<VideoPacket> ahead_;
  OwnedCodec codec_;
  std::optional<KeyframeGate> gate_;
  VideoTime newest_sent_ = VideoTime::min();
  std::pair<VideoCodec, int> kind_;  // With the quarter turns, of the packets that `codec_` takes.
  bool is_draining_ = false;
  VideoTime previous_ = VideoTime::min();  // Which is also FFmpeg's mark for no time.
  std::optional<ImageSize> first_size_;
  double rate_ = 30;
  int damaged_ = 0, failures_ = 0;
};

}  // namespace

std::unique_ptr<PictureSource> OpenPacketSource(std::string subject,
                                                std::function<std::optional<VideoPacket>()> packets,
                                                const GpuDecoding* gpu) {
  return std::make_unique<PacketSource>(std::move(subject), std::move(packets), std::nullopt, gpu);
}

std::unique_ptr<PictureSource> OpenPngSource(std::string subject, std::string_view bytes) {
  auto once = [packet = std::optional(VideoPacket{.bytes = std::string(bytes)})]() mutable {
    return std::exchange(packet, std::nullopt);
  };
  return std::make_unique<PacketSource>(std::move(subject), std::move(once), AV_CODEC_ID_PNG, nullptr);
}

}  // namespace driftless
