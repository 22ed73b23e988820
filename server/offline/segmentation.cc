#include "server/offline/segmentation.h"

#include <fmt/core.h>

#include "motion/error.h"
#include "tracking/segmentation/background_segmenter.h"
#include "tracking/segmentation/key_segmenter.h"

namespace driftless {
namespace {

// More of an empty stage adds nothing.
constexpr VideoTime kEnoughBackground{std::chrono::seconds(20)};

Frame ReadBackground(const std::filesystem::path& path, const Footage& footage) {
  const ImageSize size = VideoReader(path).format().size;
  if (!footage.camera().ScaledTo(size)) {
    throw InputError(fmt::format(
        "{} is {}x{}, which does not fit the {}x{} of {}; film the empty stage in the same mode.", path.string(),
        size.width, size.height, footage.format().size.width, footage.format().size.height, footage.path().string()));
  }
  VideoReader reader(path, {.convert_to = footage.format(), .mirrored = footage.camera().mirrored});
  BackgroundEstimator estimator;
  for (auto frame = reader.Next(); frame && frame->time < kEnoughBackground; frame = reader.Next())
    estimator.Add(*frame);
  return estimator.Estimate();
}

}  // namespace

Segmentation::Segmentation(const ProcessOptions& options, Footage& footage) {
  if (options.actors.front().key_color) {
    for (const ActorOptions& actor : options.actors)
      segmenters_.push_back(std::make_unique<KeySegmenter>(*actor.key_color));
    remedy_ = "check that --key-color is the suit's colour as the video shows it";
  } else if (options.background) {
    UseBackground(ReadBackground(*options.background, footage));
    remedy_ = fmt::format("check that {} shows the same view, empty", options.background->string());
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
  segmenters_.clear();
  segmenters_.push_back(std::make_unique<BackgroundSegmenter>(std::move(background)));
}

void Segmentation::SetFrame(const FrameView& frame) {
  if (past_frames_ && past_frames_->Add(frame)) UseBackground(past_frames_->Estimate());
  for (const auto& segmenter : segmenters_) segmenter->SetFrame(frame);
}

}  // namespace driftless
