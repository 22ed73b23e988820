#include "server/live/stage_view.h"

#include <fmt/core.h>

#include <algorithm>

#include "calibration/camera_file.h"
#include "drivers/cameras/image_writer.h"
#include "motion/error.h"
#include "server/background_file.h"

namespace driftless {
namespace {

constexpr Duration kCaptureTime = std::chrono::seconds(1);

bool CanBeCaptured(const std::filesystem::path& background) { return LowerCaseExtension(background) == ".png"; }

void Mirror(Frame& picture) {
  for (int plane = 0; plane < 3; ++plane) {
    const int width = picture.view().planes[plane].size.width;
    for (auto row = picture.plane(plane).begin(); row != picture.plane(plane).end(); row += width)
      std::reverse(row, row + width);
  }
}

}  // namespace

StageView::StageView(CameraConfig config, LogSink log)
    : config_(std::move(config)),
      log_(std::move(log)),
      calibrated_(ReadCamera(config_.calibration)),
      knock_log_(log_, "camera", 5) {
  if (std::filesystem::exists(config_.background) || !CanBeCaptured(config_.background))
    const VideoReader opens(config_.background);
}

void StageView::CaptureBackground() { capture_.emplace(Capture{.is_saved = true}); }

bool StageView::SetFrame(const FrameView& frame, std::size_t actor_count) {
  if (format_ != PictureFormat{frame.size(), frame.encoding}) Adapt(frame);
  if (!camera_) return false;
  frame_ = steadier_->Steady(frame);
  ReportKnocks();
  if (capture_) AddToCapture();
  // Someone may stand on the stage before the suit streams, and must not be taken for furniture.
  segmenter_->set_actor_count(std::max<std::size_t>(actor_count, 1));
  segmenter_->SetFrame(frame_);
  return true;
}

void StageView::Adapt(const FrameView& frame) {
  format_ = {frame.size(), frame.encoding};
  camera_.reset();
  try {
    camera_ = FitCalibration(calibrated_, config_.calibration, frame.size(), "The picture");
  } catch (const InputError& error) {
    log_(LogLevel::kError, fmt::format("camera: {}", error.what()));
    return;
  }
  const bool saves = capture_ && capture_->is_saved;
  const std::optional<Frame> background = LoadBackground();
  steadier_.emplace(*camera_, background);
  reported_knock_ = {};
  segmenter_.emplace(background ? *background : Frame(frame));
  capture_.reset();
  if (saves || !background) capture_.emplace(Capture{.is_saved = saves});
  if (!saves && !background) {
    log_(LogLevel::kWarning,
         "camera: The first second of the picture stands in for the empty stage. To capture and "
         "keep a background, clear the stage and send the server SIGUSR1.");
  }
}

std::optional<Frame> StageView::LoadBackground() const {
  if (!std::filesystem::exists(config_.background)) return std::nullopt;
  try {
    return ReadBackground(config_.background, *camera_, *format_, "the camera");
  } catch (const InputError& error) {
    log_(LogLevel::kError, fmt::format("camera: {}", error.what()));
    return std::nullopt;
  }
}

void StageView::AddToCapture() {
  capture_->end = capture_->end.value_or(frame_.time + kCaptureTime);
  capture_->estimator.Add(frame_);
  if (frame_.time < *capture_->end) return;
  Frame background = capture_->estimator.Estimate();
  segmenter_.emplace(background);
  const bool is_saved = capture_->is_saved;
  capture_.reset();
  if (is_saved) Save(std::move(background));
}

void StageView::Save(Frame background) const {
  try {
    if (!CanBeCaptured(config_.background))
      throw InputError(fmt::format("{} is no PNG; set camera.background to one.", config_.background.string()));
    if (calibrated_.mirrored) Mirror(background);  // As the camera gives it.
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
                                             "calibrate the stage and capture the background again.");
}

}  // namespace driftless
