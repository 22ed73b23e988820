#pragma once

#include "processing/footage_source.h"
#include "tracking/perception/segmentation/knocks/knock.h"

namespace driftless {

// A video with its calibration, to be streamed as often as needed.
class Footage {
 public:
  // Throws InputError if the video is bad, or the calibration is for pictures of another shape.
  Footage(FootageSource source, ProgressCallback on_progress);

  const std::filesystem::path& path() const { return source_.path; }
  VideoTime start() const { return source_.start; }
  const Camera& camera() const { return camera_; }  // At the video's resolution.
  PictureFormat format() const { return format_; }
  Duration nominal_duration() const { return nominal_duration_; }  // From the start.
  double nominal_frame_rate() const { return nominal_frame_rate_; }

  // What streaming has shown so far.
  Duration streamed() const { return streamed_; }  // From the start.
  int damaged_packets() const { return damaged_packets_; }
  bool ends_early() const { return ends_early_; }  // Well before the file says it does.
  const std::vector<Knock>& knocks() const { return knocks_; }

  // Knocks are measured against this picture, in the video's format, rather than against the first frame.
  void SetCalibratedView(Frame stage) { calibrated_view_ = std::move(stage); }

  // Hands over the frames in order, with the camera's mirror and small turns undone, until `take` returns false.
  void Stream(std::string_view task, const std::function<bool(const FrameView&)>& take);

 private:
  FootageSource source_;
  ProgressCallback on_progress_;
  std::unique_ptr<VideoReader> unread_;  // That which told the format, if it serves for the first pass.
  Camera camera_;
  PictureFormat format_;
  Duration nominal_duration_;
  double nominal_frame_rate_;
  std::optional<Frame> calibrated_view_;
  std::vector<Knock> knocks_;
  Duration streamed_{};
  int damaged_packets_ = 0;
  bool ends_early_ = false;
};

}  // namespace driftless
