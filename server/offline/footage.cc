#include "server/offline/footage.h"

#include "calibration/camera_file.h"
#include "server/background_file.h"
#include "tracking/segmentation/knocks/steadier.h"

namespace driftless {

Footage::Footage(std::filesystem::path video, const std::filesystem::path& camera_file, ProgressCallback on_progress)
    : path_(std::move(video)), on_progress_(std::move(on_progress)) {
  const Camera calibrated = ReadCamera(camera_file);
  const VideoReader reader(path_);
  format_ = reader.format();
  nominal_duration_ = reader.nominal_duration();
  nominal_frame_rate_ = reader.nominal_frame_rate();
  camera_ = FitCalibration(calibrated, camera_file, format_.size, path_.string());
}

void Footage::Stream(std::string_view task, const std::function<bool(const FrameView&)>& take) {
  VideoReader reader(path_, {.mirrored = camera_.mirrored});
  Steadier steadier(camera_, calibrated_view_);
  Duration time{};
  std::optional<FrameView> frame;
  while ((frame = reader.Next())) {
    time = frame->time.time_since_epoch();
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
