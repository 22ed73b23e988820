#include "server/live/stage_view.h"

#include <fmt/format.h>

#include <algorithm>

#include "base/error.h"
#include "drivers/cameras/image_writer.h"
#include "processing/pictures/background_file.h"
#include "server/live/lens_file.h"
#include "server/live/traits.h"
#include "tracking/self_calibration/find_camera.h"

namespace driftless {
namespace {

constexpr Duration kCaptureTime = std::chrono::seconds(1);
constexpr Duration kSameTime = std::chrono::seconds(2);  // For files that were copied together.

bool CanBeCaptured(const std::filesystem::path& background) { return LowerCaseExtension(background) == ".png"; }

// False if either has gone since it was read.
bool IsOlder(const std::filesystem::path& file, const std::filesystem::path& other) {
  std::error_code gone, other_gone;
  const auto time = last_write_time(file, gone), other_time = last_write_time(other, other_gone);
  return !gone && !other_gone && time + kSameTime < other_time;
}

}  // namespace

StageView::StageView(CameraConfig config, LogSink log, Events events, NetworkMaker make_network)
    : config_(std::move(config)),
      log_(std::move(log)),
      events_(std::move(events)),
      make_network_(std::move(make_network)),
      move_log_(log_, config_.label, 5) {
  const bool has_file = config_.is_calibration_named || std::filesystem::exists(config_.calibration);
  if (has_file) calibration_ = ReadCalibration(config_.calibration);
  if (const std::optional<Calibration> measured = MeasuredLens(); measured && !is_placed()) calibration_ = measured;
  is_stored_ = is_placed();
  if (calibration_) {
    is_mirrored_ = calibration_->camera.mirrored;
    events_.on_calibration(is_stored_ ? TextForTake(config_.calibration) : CalibrationText(*calibration_));
  }
  if (std::filesystem::exists(config_.background) || !CanBeCaptured(config_.background))
    const VideoReader opens(config_.background);
}

StageStatus StageView::status(VideoTime now) const {
  using enum BackgroundState;
  const bool is_capturing = capture_ && capture_->deadline >= now;
  const BackgroundState kept = !has_own_background_ ? kNone : is_background_outdated_ ? kOutdated : kCaptured;
  return {is_placed() ? std::optional(calibration_->camera) : std::nullopt, misfit_, is_capturing ? kCapturing : kept,
          is_placed() && reported_aim_ == Aim::kLost};
}

std::optional<Calibration> StageView::MeasuredLens() const try {
  if (NewestLensFile(config_) != config_.LensFile()) return std::nullopt;
  return Calibration{ReadLens(config_.LensFile()).camera, false};
} catch (const InputError&) {
  return std::nullopt;  // The console tells what is wrong with it.
}

std::optional<Camera> StageView::camera() const {
  if (!is_placed()) return std::nullopt;
  return camera_ ? *camera_ : calibration_->camera;
}

void StageView::Place(const Camera& found) {
  camera_ = perception_->move().Zoomed(found.fx / camera_->fx).Of(found);
  calibration_ = {*camera_};
  guess_.reset();
  perception_->Rewind(*camera_);
  reported_aim_ = Aim::kCalibrated;
  events_.on_calibration(CalibrationText(*calibration_));
}

void StageView::Unplace() {
  if (calibration_ && (!calibration_->has_pose || calibration_->camera.HasMeasuredLens())) lens_ = calibration_;
  const std::optional<Calibration> measured = MeasuredLens();
  // The frames are flipped or not for good.
  calibration_ = measured && measured->camera.mirrored == is_mirrored_ ? measured : lens_;
  if (calibration_) calibration_->has_pose = false;
  events_.on_calibration(calibration_ ? CalibrationText(*calibration_) : "");
  is_stored_ = false;
  format_.reset();
}

void StageView::CaptureBackground(VideoTime deadline) { capture_.emplace(Capture{deadline}); }

bool StageView::SetFrame(const FrameView& frame, std::size_t actor_count) {
  if (format_ != PictureFormat{frame.size(), frame.encoding}) Adapt(frame);
  if (!camera_) return false;
  if (capture_) AddToCapture(frame);  // First, as a new stage must be shown the frame.
  perception_->SetFrame(frame, actor_count);
  if (is_placed()) ReportMoves();
  return true;
}

void StageView::Adapt(const FrameView& frame) {
  format_ = {frame.size(), frame.encoding};
  camera_.reset();
  guess_.reset();
  misfit_.clear();
  try {
    if (calibration_) camera_ = FitCalibration(calibration_->camera, config_.calibration, frame.size(), "The picture");
  } catch (const InputError& error) {
    misfit_ = error.what();
    Log(LogLevel::kError, misfit_);
    return;
  }
  if (!is_placed()) {
    guess_ = camera_ ? GuessPose(*camera_) : GuessCamera(frame.size(), {});
    guess_->camera.mirrored = is_mirrored_;
    camera_ = guess_->camera;
  }
  const std::optional<Frame> background = LoadBackground();
  has_own_background_ = background.has_value();
  // The camera may have been aimed anew since then, which is no move to be followed.
  is_background_outdated_ =
      background && is_stored_ && CanBeCaptured(config_.background) && IsOlder(config_.background, config_.calibration);
  if (is_background_outdated_) {
    Log(LogLevel::kWarning, fmt::format("{} is older than the calibration; if the camera has moved, capture "
                                        "the empty stage again.",
                                        config_.background.string()));
  }
  // A take treats its background as the calibrated view, and keeps only the first.
  const std::optional<Frame> trusted = is_background_outdated_ || !is_stored_ ? std::nullopt : background;
  perception_.emplace(*camera_, make_network_(), trusted);
  if (background && !trusted) perception_->SetBackground(*background);
  reported_aim_ = Aim::kCalibrated;
  events_.on_background(capture_ ? std::nullopt : trusted);
  if (capture_) capture_ = Capture{.deadline = capture_->deadline, .withheld = trusted};
}

std::optional<Frame> StageView::LoadBackground() const {
  if (std::error_code unreachable; !exists(config_.background, unreachable)) return std::nullopt;
  try {
    return ReadBackground(config_.background, *camera_, *format_, "the camera");
  } catch (const InputError& error) {
    Log(LogLevel::kError, error.what());
    return std::nullopt;
  }
}

void StageView::AddToCapture(const FrameView& frame) {
  if (frame.time > capture_->deadline) {
    Log(LogLevel::kWarning, "The empty stage was not captured, as the camera was away; ask again.");
    if (capture_->withheld) events_.on_background(capture_->withheld);
    capture_.reset();
    return;
  }
  capture_->end = capture_->end.value_or(frame.time + kCaptureTime);
  capture_->estimator.Add(frame);
  if (frame.time < *capture_->end) return;
  Frame background = capture_->estimator.Estimate();
  perception_->SetBackground(background);
  // A stored picture stands for the calibrated view.
  if (is_placed() && aim() != Aim::kCalibrated) {
    Log(LogLevel::kWarning,
        "The empty stage is used but not kept, as the camera has moved; calibrate the stage again.");
    if (capture_->withheld) events_.on_background(capture_->withheld);
    return capture_.reset();
  }
  has_own_background_ = true;
  is_background_outdated_ = false;
  capture_.reset();
  events_.on_background(background);
  Save(std::move(background));
}

void StageView::Save(Frame background) const {
  try {
    if (!CanBeCaptured(config_.background))
      throw InputError(fmt::format("{} is no PNG; set camera.background to one.", config_.background.string()));
    if (is_mirrored()) Mirror(background);  // As the camera gives it.
    OutputFile file(config_.background);
    WriteImage(background.view(), file);
    file.Commit();
    Log(LogLevel::kInfo, fmt::format("Captured the empty stage to {}.", config_.background.string()));
  } catch (const InputError& error) {
    Log(LogLevel::kError, fmt::format("Captured the empty stage, but cannot keep it: {}", error.what()));
  }
}

StageView::Aim StageView::aim() const {
  constexpr double kTurnedPx = 1.5;
  const CameraMove& move = perception_->move();
  return move.is_lost ? Aim::kLost : camera_->fx * move.TurnRad() > kTurnedPx ? Aim::kTurned : Aim::kCalibrated;
}

void StageView::ReportMoves() {
  if (std::exchange(reported_aim_, aim()) == aim() || aim() == Aim::kCalibrated) return;
  if (!is_stored_) events_.on_calibration(CalibrationText({calibration_->camera, false}));
  move_log_.Write(LogLevel::kWarning, aim() == Aim::kTurned
                                          ? "It has been turned, which is being followed."
                                          : "It is covered or has been moved too far to follow; if it has moved, "
                                            "calibrate the stage again.");
}

}  // namespace driftless
