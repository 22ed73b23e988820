#pragma once

#include "calibration/camera.h"
#include "drivers/cameras/video_reader.h"
#include "server/offline/process.h"
#include "tracking/segmentation/segmenter.h"

namespace driftless {

// A long video of which stretches are segmented, on any number of threads. All of it throws InputError.
class ShootVideo {
 public:
  ShootVideo(std::filesystem::path video, const std::filesystem::path& camera_file);

  const Camera& camera() const { return camera_; }  // At the video's resolution.
  Duration nominal_duration() const { return nominal_duration_; }

  // Writes the median of frames from all through the video, which it seeks, as an image of the empty stage.
  void WriteMedian(const std::filesystem::path& image) const;

  // One of these comes before Watch().
  void UseBackground(const std::filesystem::path& path);
  void UseKeyColor(Rgb color) { key_color_ = color; }

  struct Watcher {
    std::function<bool(VideoTime)> is_over;
    std::function<bool(VideoTime)> wants_frame;
    std::function<void(const Segmenter&, VideoTime)> add_frame;
  };
  void Watch(VideoTime start, const Watcher& watcher) const;

 private:
  std::filesystem::path path_;
  Camera camera_;
  PictureFormat format_;
  Duration nominal_duration_;
  std::optional<Frame> background_;
  std::optional<Rgb> key_color_;
};

}  // namespace driftless
