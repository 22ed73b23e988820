#pragma once

#include "server/live/log.h"
#include "server/live/status.h"
#include "tracking/perception/perception.h"
#include "tracking/perception/segmentation/background_estimator.h"
#include "tracking/perception/segmentation/knocks/steadier.h"

namespace driftless {

// The live picture, made ready for tracking: matched with the calibration, steadied, and set against the empty stage.
class StageView {
 public:
  // Gets the empty stage whenever it changes, or nullopt if there is no picture of it.
  using OnBackground = std::function<void(const std::optional<Frame>&)>;

  // Reads the calibration and checks the background. Throws InputError.
  StageView(CameraConfig config, LogSink log, OnBackground on_background = nullptr);

  bool is_mirrored() const { return calibrated_ && calibrated_->mirrored; }
  StageStatus status(VideoTime now) const;
  // From the next second of frames. It replaces the background, and its file, unless the frames come after the
  // deadline, when the stage may no longer be empty.
  void CaptureBackground(VideoTime deadline);

  // Returns false if there is no calibration that fits the frame. Else the calls below describe it.
  bool SetFrame(const FrameView& frame, std::size_t actor_count);
  const Camera& camera() const { return *camera_; }
  const FrameView& frame() const { return frame_; }
  Perception& perception() { return *perception_; }

 private:
  struct Capture {
    VideoTime deadline;
    std::optional<VideoTime> end;
    BackgroundEstimator estimator;
    std::optional<Frame> withheld;  // From takes, unless this capture lapses.
  };

  void Adapt(const FrameView& frame);
  std::optional<Frame> LoadBackground() const;
  void AddToCapture();
  void Save(Frame background) const;
  void ReportKnocks();

  CameraConfig config_;
  LogSink log_;
  OnBackground on_background_;
  std::optional<Camera> calibrated_;
  std::string misfit_;
  std::optional<PictureFormat> format_;
  std::optional<Camera> camera_;  // At that size.
  std::optional<Steadier> steadier_;
  std::optional<Perception> perception_;
  std::optional<Capture> capture_;
  bool has_own_background_ = false;
  bool is_background_outdated_ = false;
  FrameView frame_;
  std::pair<std::size_t, bool> reported_knock_;  // How many, and whether the last was corrected.
  LimitedLog knock_log_;
};

}  // namespace driftless
