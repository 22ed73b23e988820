#include "drivers/cameras/video_reader.h"

#include "drivers/cameras/decoder.h"
#include "drivers/cameras/frame_clock.h"
#include "drivers/cameras/frame_converter.h"

namespace driftless {
namespace {

OwnedFrame DecodeFirstFrame(Decoder& decoder) {
  OwnedFrame frame(Allocated(av_frame_alloc()));
  if (!decoder.Decode(*frame)) decoder.Refuse("has no picture that can be decoded; give an intact file of at most 8K");
  return frame;
}

FrameConverter MakeConverter(const AVFrame& first, const AVStream& stream, const VideoReaderOptions& options) {
  const Orientation orientation = OrientationOf(first, stream).MirroredIf(options.mirrored);
  return {orientation, options.convert_to.value_or(UprightFormatOf(first, orientation))};
}

}  // namespace

// The first frame is decoded at once: only it tells the true size, colours and orientation.
struct VideoReader::State {
  State(const std::filesystem::path& path, const VideoReaderOptions& options)
      : decoder(OpenFileInput(path)),
        frame(DecodeFirstFrame(decoder)),
        converter(MakeConverter(*frame, decoder.stream(), options)),
        clock(FromSeconds(1 / decoder.nominal_frame_rate())) {}

  Decoder decoder;
  OwnedFrame frame;
  FrameConverter converter;
  FrameClock clock;
  bool first_frame_waits = true;
};

VideoReader::VideoReader(const std::filesystem::path& path, const VideoReaderOptions& options)
    : state_(std::make_unique<State>(path, options)) {}

VideoReader::~VideoReader() = default;

PictureFormat VideoReader::format() const { return state_->converter.target(); }

Duration VideoReader::nominal_duration() const { return state_->decoder.nominal_duration(); }

double VideoReader::nominal_frame_rate() const { return state_->decoder.nominal_frame_rate(); }

int VideoReader::damaged_packet_count() const { return state_->decoder.damaged_packet_count(); }

std::optional<FrameView> VideoReader::Next() {
  AVFrame& frame = *state_->frame;
  if (!state_->first_frame_waits && !state_->decoder.Decode(frame)) return std::nullopt;
  state_->first_frame_waits = false;
  const VideoTime time = state_->clock.Stamp(state_->decoder.TimestampOf(frame));
  if (!state_->converter.Convert(frame)) {
    state_->decoder.Refuse("has pixels that FFmpeg cannot convert; encode it again as H.264");
  }
  return ViewOf(frame, format().encoding, time);
}

std::shared_ptr<const void> VideoReader::KeepPixels() const {
  return OwnedFrame(Allocated(av_frame_clone(state_->frame.get())));
}

}  // namespace driftless
