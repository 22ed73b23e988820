#include "server/live/stage_view.h"

#include <fmt/core.h>

#include <algorithm>

#include "base/error.h"
#include "calibration/camera_file.h"
#include "drivers/cameras/image_writer.h"
#include "processing/pictures/background_file.h"
#include "tracking/perception/network/blaze_pose.h"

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

StageView::StageView(CameraConfig config, LogSink log, OnBackground on_background)
    : config_(std::move(config)),
      log_(std::move(log)),
      on_background_(std::move(on_background)),
      knock_log_(log_, "camera", 5) {
  if (config_.is_calibration_named || std::filesystem::exists(config_.calibration)) {
    calibrated_ = ReadCamera(config_.calibration);
  } else {
    log_(LogLevel::kWarning, fmt::format("camera: There is no {}, so suits keep their own root; calibrate the camera.",
                                         config_.calibration.string()));
  }
  if (std::filesystem::exists(config_.background) || !CanBeCaptured(config_.background))
    const VideoReader opens(config_.background);
}

StageStatus StageView::status(VideoTime now) const {
  using enum BackgroundState;
  const bool is_capturing = capture_ && capture_->deadline >= now;
  const BackgroundState kept = !has_own_background_ ? kNone : is_background_outdated_ ? kOutdated : kCaptured;
  const auto [knocks, is_corrected] = reported_knock_;
  return {calibrated_, misfit_, is_capturing ? kCapturing : kept, knocks > 0 && !is_corrected};
}

void StageView::CaptureBackground(VideoTime deadline) { capture_.emplace(Capture{deadline}); }

bool StageView::SetFrame(const FrameView& frame, std::size_t actor_count) {
  if (format_ != PictureFormat{frame.size(), frame.encoding}) Adapt(frame);
  if (!camera_) return false;
  frame_ = steadier_->Steady(frame);
  ReportKnocks();
  if (capture_) AddToCapture();
  perception_->SetFrame(frame_, actor_count);
  return true;
}

void StageView::Adapt(const FrameView& frame) {
  format_ = {frame.size(), frame.encoding};
  camera_.reset();
  misfit_.clear();
  if (!calibrated_) return;
  try {
    camera_ = FitCalibration(*calibrated_, config_.calibration, frame.size(), "The picture");
  } catch (const InputError& error) {
    misfit_ = error.what();
    log_(LogLevel::kError, "camera: " + misfit_);
    return;
  }
  const std::optional<Frame> background = LoadBackground();
  has_own_background_ = background.has_value();
  // The camera may have been aimed anew since then, which is no knock to be corrected.
  is_background_outdated_ =
      background && CanBeCaptured(config_.background) && IsOlder(config_.background, config_.calibration);
  if (is_background_outdated_) {
    log_(LogLevel::kWarning, fmt::format("camera: {} is older than the calibration; if the camera has moved, capture "
                                         "the empty stage again.",
                                         config_.background.string()));
  }
  // A take treats its background as the calibrated view, and keeps only the first.
  const std::optional<Frame> trusted = is_background_outdated_ ? std::nullopt : background;
  steadier_.emplace(*camera_, trusted);
  reported_knock_ = {};
  perception_.emplace(*camera_, MakeBlazePose(), background);
  if (on_background_) on_background_(capture_ ? std::nullopt : trusted);
  if (capture_) capture_ = Capture{.deadline = capture_->deadline, .withheld = trusted};
}

std::optional<Frame> StageView::LoadBackground() const {
  if (std::error_code unreachable; !exists(config_.background, unreachable)) return std::nullopt;
  try {
    return ReadBackground(config_.background, *camera_, *format_, "the camera");
  } catch (const InputError& error) {
    log_(LogLevel::kError, fmt::format("camera: {}", error.what()));
    return std::nullopt;
  }
}

void StageView::AddToCapture() {
  if (frame_.time > capture_->deadline) {
    log_(LogLevel::kWarning, "camera: The empty stage was not captured, as the camera was away; ask again.");
    if (capture_->withheld && on_background_) on_background_(capture_->withheld);
    capture_.reset();
    return;
  }
  capture_->end = capture_->end.value_or(frame_.time + kCaptureTime);
  capture_->estimator.Add(frame_);
  if (frame_.time < *capture_->end) return;
  Frame background = capture_->estimator.Estimate();
  perception_->SetBackground(background);
  has_own_background_ = true;
  is_background_outdated_ = false;
  capture_.reset();
  if (on_background_) on_background_(background);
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
    log_(LogLevel::kInfo, fmt::format("camera: Captured the empty stage to {}.", config_.background.string()));
  } catch (const InputError& error) {
    log_(LogLevel::kError, fmt::format("camera: Captured the empty stage, but cannot keep it: {}", error.what()));
  }
}

void StageView::ReportKnocks() {
  const std::vector<Knock>& knocks = steadier_->knocks();
  if (knocks.empty() || reported_knock_ == std::pair(knocks.size(), knocks.back().is_corrected)) return;
  reported_knock_ = {knocks.size(), knocks.back().is_corrected};
  knock_log_.Write(LogLevel::kWarning, knocks.back().is_corrected
                                           ? "It has been turned a little, which is being corrected."
                                           : "It is covered or has been moved too far to correct; if it has moved, "
                                             "calibrate the stage again.");
}

}  // namespace driftless
