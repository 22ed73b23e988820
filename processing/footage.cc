#include "processing/footage.h"

#include "drivers/cameras/read_ahead.h"
#include "tracking/perception/segmentation/knocks/steadier.h"

namespace driftless {

Footage::Footage(FootageSource source, ProgressCallback on_progress)
    : source_(std::move(source)), on_progress_(std::move(on_progress)) {
  std::unique_ptr<VideoReader> reader = source_.open({});
  format_ = reader->format();
  const VideoTime end(source_.duration.value_or(reader->nominal_duration()));
  nominal_duration_ = std::min(end, source_.end.value_or(end)) - source_.start;
  nominal_frame_rate_ = reader->nominal_frame_rate();
  camera_ = FitCalibration(source_.calibrated, source_.calibration_name, format_.size, path().string());
  if (!camera_.mirrored && source_.start == VideoTime()) unread_ = std::move(reader);
}

void Footage::Stream(std::string_view task, const std::function<bool(const FrameView&)>& take) {
  ReadAhead reader(unread_ ? std::move(unread_) : source_.open({.mirrored = camera_.mirrored, .start = source_.start}));
  Steadier steadier(camera_, calibrated_view_);
  Duration time{};
  std::optional<FrameView> frame;
  while ((frame = reader.Next()) && frame->time <= source_.end.value_or(frame->time)) {
    time = frame->time - source_.start;
    streamed_ = std::max(streamed_, time);
    if (!take(steadier.Steady(*frame))) break;
    on_progress_(task, std::min(ToSeconds(time) / std::max(ToSeconds(nominal_duration_), 1e-3), 1.0));
  }
  if (time == streamed_) knocks_ = steadier.knocks();  // Those of the pass that got furthest.
  // Some containers lose their end without a damaged packet. The slack allows for sound that runs on.
  if (!frame) ends_early_ = nominal_duration_ - streamed_ > std::chrono::seconds(1);
  damaged_packets_ = std::max(damaged_packets_, reader.damaged_packet_count());
}

}  // namespace driftless
