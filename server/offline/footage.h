#pragma once

#include "calibration/camera.h"
#include "drivers/cameras/video_reader.h"
#include "server/offline/process.h"

namespace driftless {

// A video with its calibration, to be streamed as often as needed.
class Footage {
 public:
  // Throws InputError if either file is bad, or the calibration is for pictures of another shape.
  Footage(std::filesystem::path video, const std::filesystem::path& camera_file, ProgressCallback on_progress);

  const std::filesystem::path& path() const { return path_; }
  const Camera& camera() const { return camera_; }  // At the video's resolution.
  PictureFormat format() const { return format_; }
  Duration nominal_duration() const { return nominal_duration_; }
  double nominal_frame_rate() const { return nominal_frame_rate_; }

  // What streaming has shown so far.
  Duration streamed() const { return streamed_; }
  int damaged_packets() const { return damaged_packets_; }
  bool ends_early() const { return ends_early_; }  // Well before the file says it does.

  // Hands over the frames in order, with the camera's mirror undone, until `take` returns false.
  void Stream(std::string_view task, const std::function<bool(const FrameView&)>& take);

 private:
  std::filesystem::path path_;
  ProgressCallback on_progress_;
  Camera camera_;
  PictureFormat format_;
  Duration nominal_duration_;
  double nominal_frame_rate_;
  Duration streamed_{};
  int damaged_packets_ = 0;
  bool ends_early_ = false;
};

}  // namespace driftless
