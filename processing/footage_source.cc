#include "processing/footage_source.h"

#include <fmt/core.h>

#include "calibration/camera_file.h"

namespace driftless {
namespace {

FootageSource TakeSource(const ProcessOptions& options, const TakeReader& take) {
  const std::string name =
      options.camera.empty() ? fmt::format("the calibration in {}", options.video.string()) : options.camera.string();
  const auto open = [&take, subject = "The take " + options.video.string()](const VideoReaderOptions& reading) {
    return std::make_unique<VideoReader>(subject, take.Packets(), reading);
  };
  return {.path = options.video,
          .open = open,
          .duration = take.summary().last_frame.time_since_epoch(),
          .calibrated = options.camera.empty() ? ParseCamera(take.summary().header.calibration, name)
                                               : ReadCamera(options.camera),
          .calibration_name = name};
}

}  // namespace

FootageSource VideoSource(const std::filesystem::path& video, const std::filesystem::path& camera_file) {
  return {
      .path = video, .open = FileOpener(video), .calibrated = ReadCamera(camera_file), .calibration_name = camera_file};
}

FootageSource SourceFor(const ProcessOptions& options, const TakeReader* take) {
  FootageSource source = take != nullptr ? TakeSource(options, *take) : VideoSource(options.video, options.camera);
  source.start = options.video_start;
  source.end = options.video_end;
  return source;
}

}  // namespace driftless
