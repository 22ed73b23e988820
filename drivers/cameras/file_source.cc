#include <utility>

#include "drivers/cameras/decoder.h"
#include "drivers/cameras/frame_clock.h"
#include "drivers/cameras/picture_source.h"

namespace driftless {
namespace {

// An index is in the order of decoding, so the keyframe that it finds may be shown a little after the time asked for.
constexpr Duration kSeekMargin = std::chrono::seconds(1);

class FileSource : public PictureSource {
 public:
  FileSource(const std::filesystem::path& path, PacketCollector* collector, Thinning thinning, const GpuDecoding* gpu)
      : path_(path),
        thinning_(thinning),
        gpu_(gpu),
        decoder_(std::in_place, OpenFileInput(path), collector, thinning, gpu),
        clock_(NewClock()) {}

  std::optional<VideoTime> Decode(AVFrame& frame) override {
    const std::optional<Duration> wanted = std::exchange(sought_, std::nullopt);
    const bool is_decoded = decoder_->Decode(frame);
    const std::optional<Duration> timestamp = is_decoded ? decoder_->TimestampOf(frame) : std::nullopt;
    if (wanted && (!timestamp || *timestamp > *wanted || *timestamp < *clock_.origin())) {
      StartAgain();  // The index has misled us.
      return Decode(frame);
    }
    if (!is_decoded) return std::nullopt;
    if (wanted) clock_.SkipTo(*timestamp);
    if (!orientation_) orientation_ = OrientationOf(frame, decoder_->stream());
    return clock_.Stamp(timestamp);
  }

  void SkipTowards(VideoTime time) override {
    const Duration offset = std::min(time.time_since_epoch(), FrameClock::kLargestTimestamp);
    if (!clock_.origin() || offset <= 2 * kSeekMargin) return;
    const Duration timestamp = *clock_.origin() + offset;
    if (decoder_->has_index()) {
      decoder_->Seek(timestamp - kSeekMargin);
      sought_ = timestamp;
      return;
    }
    // The clock of a stream that was saved as it came may jump anywhere, which only reading it shows.
    const std::optional<Duration> key = Decoder(OpenFileInput(path_)).FindKeyframe(timestamp - kSeekMargin);
    if (!key || *key <= *clock_.origin() + kSeekMargin) return;
    decoder_->PassOverUntil(*key);
    sought_ = timestamp;
  }

  Orientation orientation() const override { return *orientation_; }
  std::optional<double> focal_35mm() const override { return decoder_->focal_35mm(); }
  Duration nominal_duration() const override { return decoder_->nominal_duration(); }
  double nominal_frame_rate() const override { return decoder_->nominal_frame_rate(); }
  int damaged_packet_count() const override { return decoder_->damaged_packet_count(); }
  const std::string& subject() const override { return decoder_->subject(); }

 private:
  FrameClock NewClock() const { return FrameClock(FromSeconds(1 / decoder_->nominal_frame_rate())); }

  void StartAgain() {
    decoder_.emplace(OpenFileInput(path_), nullptr, thinning_, gpu_);
    clock_ = NewClock();
  }

  std::filesystem::path path_;
  Thinning thinning_;
  const GpuDecoding* gpu_;
  std::optional<Decoder> decoder_;
  FrameClock clock_;
  std::optional<Orientation> orientation_;  // Of the first frame.
  std::optional<Duration> sought_;          // The next frame must not have a later timestamp.
};

}  // namespace

std::unique_ptr<PictureSource> OpenFileSource(const std::filesystem::path& path, PacketCollector* collector,
                                              Thinning thinning, const GpuDecoding* gpu) {
  return std::make_unique<FileSource>(path, collector, thinning, gpu);
}

}  // namespace driftless
