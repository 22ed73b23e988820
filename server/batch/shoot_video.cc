#include "server/batch/shoot_video.h"

#include "calibration/camera_file.h"
#include "drivers/cameras/image_writer.h"
#include "server/background_file.h"
#include "tracking/segmentation/background_estimator.h"
#include "tracking/segmentation/background_segmenter.h"
#include "tracking/segmentation/key_segmenter.h"
#include "tracking/segmentation/knocks/steadier.h"

namespace driftless {
namespace {

constexpr int kMedianFrames = 32;
constexpr Duration kWorthSeeking = std::chrono::seconds(5);

}  // namespace

ShootVideo::ShootVideo(std::filesystem::path video, const std::filesystem::path& camera_file)
    : path_(std::move(video)) {
  const Camera calibrated = ReadCamera(camera_file);
  const VideoReader reader(path_);
  format_ = reader.format();
  nominal_duration_ = reader.nominal_duration();
  camera_ = FitCalibration(calibrated, camera_file, format_.size, path_.string());
}

void ShootVideo::WriteMedian(const std::filesystem::path& image) const {
  const Duration spacing = nominal_duration_ / kMedianFrames;
  BackgroundEstimator estimator;
  std::optional<VideoReader> reader(std::in_place, path_);
  VideoTime wanted;
  while (const std::optional<FrameView> frame = reader->Next()) {
    if (frame->time < wanted) continue;
    estimator.Add(*frame);
    wanted = frame->time + spacing;
    if (spacing < kWorthSeeking) continue;
    if (wanted.time_since_epoch() >= nominal_duration_) break;
    reader.emplace(path_, VideoReaderOptions{.convert_to = format_, .start = wanted});
  }
  OutputFile file(image);
  WriteImage(estimator.Estimate().view(), file);
  file.Commit();
}

void ShootVideo::UseBackground(const std::filesystem::path& path) {
  background_ = ReadBackground(path, camera_, format_, path_.string());
}

void ShootVideo::Watch(VideoTime start, const Watcher& watcher) const {
  const auto segmenter = [&]() -> std::unique_ptr<Segmenter> {
    if (key_color_) return std::make_unique<KeySegmenter>(*key_color_);
    return std::make_unique<BackgroundSegmenter>(*background_);
  }();
  VideoReader reader(path_, {.convert_to = format_, .mirrored = camera_.mirrored, .start = start});
  Steadier steadier(camera_, background_);
  for (auto frame = reader.Next(); frame && !watcher.is_over(frame->time); frame = reader.Next()) {
    if (!watcher.wants_frame(frame->time)) continue;
    segmenter->SetFrame(steadier.Steady(*frame));
    watcher.add_frame(*segmenter, frame->time);
  }
}

}  // namespace driftless
