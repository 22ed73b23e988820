#include "server/offline/segmentation.h"

#include <fmt/core.h>

#include <algorithm>

#include "server/background_file.h"
#include "tracking/segmentation/background_segmenter.h"
#include "tracking/segmentation/key_segmenter.h"

namespace driftless {
namespace {

// By then a camera has settled. A longer median would take in an actor who stands still, and the segmenter mends the
// background by itself.
constexpr Duration kEnoughPast = std::chrono::seconds(1);

}  // namespace

Segmentation::Segmentation(const ProcessOptions& options, Footage& footage, std::string_view recorded_background)
    : footage_(footage), actor_count_(options.actors.size()) {
  if (options.actors.front().key_color) {
    for (const ActorOptions& actor : options.actors)
      segmenters_.push_back(std::make_unique<KeySegmenter>(*actor.key_color));
    remedy_ = "check that --key-color is the suit's colour as the video shows it";
  } else if (options.background || !recorded_background.empty()) {
    const std::string name = options.background ? options.background->string() : "the take's background";
    const PictureOpener open_recorded = [&](const VideoReaderOptions& reading) {
      return std::make_unique<VideoReader>("The background in " + footage.path().string(), recorded_background,
                                           reading);
    };
    Frame background = ReadBackground(options.background ? FileOpener(*options.background) : open_recorded, name,
                                      footage.camera(), footage.format(), footage.path().string());
    footage.SetCalibratedView(background);
    UseBackground(std::move(background));
    remedy_ = fmt::format("check that {} shows the same view, empty", name);
  } else {
    remedy_ = "give --background or --key-color if the actor stays in one place";
    if (options.causal) {
      past_frames_.emplace();
      return;
    }
    BackgroundEstimator estimator;
    footage.Stream("Estimating the background", [&](const FrameView& frame) {
      estimator.Add(frame);
      return true;
    });
    UseBackground(estimator.Estimate());
  }
}

void Segmentation::UseBackground(Frame background) {
  background_ = background;
  segmenters_.clear();
  segmenters_.push_back(std::make_unique<BackgroundSegmenter>(std::move(background), actor_count_));
}

void Segmentation::SetFrame(const FrameView& frame) {
  // What was learnt from a camera that pointed elsewhere is no use when the video starts again.
  if (background_ && frame.time < time_ && !std::ranges::all_of(footage_.knocks(), &Knock::is_corrected))
    UseBackground(*background_);
  time_ = frame.time;
  first_time_ = std::min(first_time_, frame.time);
  if (background_ && frame.time > first_time_ + kEnoughPast) past_frames_.reset();
  if (past_frames_ && past_frames_->Add(frame)) UseBackground(past_frames_->Estimate());
  for (const auto& segmenter : segmenters_) segmenter->SetFrame(frame);
}

void Segmentation::Protect(const Window& actor) {
  for (const auto& segmenter : segmenters_) segmenter->Protect(actor);
}

}  // namespace driftless
