#pragma once

#include "calibration/camera_file.h"
#include "server/live/log.h"
#include "server/live/status.h"
#include "tracking/perception/network/blaze_pose.h"
#include "tracking/perception/perception.h"
#include "tracking/perception/segmentation/background_estimator.h"
#include "tracking/self_calibration/room_fit.h"

namespace driftless {

// The live picture, made ready for tracking: matched with the calibration, and set against the empty stage.
class StageView {
 public:
  // What a take is to hold, whenever it changes.
  struct Events {
    std::function<void(const std::optional<Frame>&)> on_background = [](const std::optional<Frame>& /*none*/) {};
    std::function<void(std::string)> on_calibration = [](const std::string& /*text*/) {};
  };

  // Reads the calibration and checks the background. Throws InputError.
  StageView(CameraConfig config, LogSink log, Events events, NetworkMaker make_network = MakeBlazePose);

  bool is_mirrored() const { return is_mirrored_; }
  StageStatus status(VideoTime now) const;
  // From the next second of frames. It replaces the background, and its file, unless the frames come after the
  // deadline, when the stage may no longer be empty.
  void CaptureBackground(VideoTime deadline);

  // Returns false if the frame does not fit the calibration. Else the calls below describe it.
  bool SetFrame(const FrameView& frame, std::size_t actor_count);
  Perception& perception() { return *perception_; }
  // Whether its pose is known. Until then, there is a guess once a frame has come.
  bool is_placed() const { return calibration_ && calibration_->has_pose; }
  const std::optional<LensGuess>& guess() const { return guess_; }
  // At the frames' size, once one has come. Nullopt unless it is placed.
  std::optional<Camera> camera() const;
  // Takes a camera that was found from the guess, and goes on from where that now points.
  void Place(const Camera& found);
  // Forgets the pose, and the lens too unless a board has measured it.
  void Unplace();

 private:
  enum class Aim { kCalibrated, kTurned, kLost };
  struct Capture {
    VideoTime deadline;
    std::optional<VideoTime> end;
    BackgroundEstimator estimator;
    std::optional<Frame> withheld;  // From takes, unless this capture lapses.
  };

  std::optional<Calibration> MeasuredLens() const;
  void Adapt(const FrameView& frame);
  std::optional<Frame> LoadBackground() const;
  void AddToCapture(const FrameView& frame);
  void Save(Frame background) const;
  Aim aim() const;
  void ReportMoves();
  void Log(LogLevel level, const std::string& sentence) const { log_(level, config_.label + ": " + sentence); }

  CameraConfig config_;
  LogSink log_;
  Events events_;
  NetworkMaker make_network_;
  std::optional<Calibration> calibration_;
  std::optional<Calibration> lens_;  // The last that was measured, or given alone.
  bool is_mirrored_ = false;
  bool is_stored_ = true;  // Else the pose is none of a file's, and holds only until the camera moves.
  std::optional<LensGuess> guess_;
  std::string misfit_;
  std::optional<PictureFormat> format_;
  std::optional<Camera> camera_;  // At that size, or as guessed.
  std::optional<Perception> perception_;
  std::optional<Capture> capture_;
  bool has_own_background_ = false;
  bool is_background_outdated_ = false;
  Aim reported_aim_ = Aim::kCalibrated;
  LimitedLog move_log_;
};

}  // namespace driftless
