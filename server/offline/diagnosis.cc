#include "server/offline/diagnosis.h"

#include <fmt/core.h>

namespace driftless {
namespace {

constexpr Duration kShortestTake = std::chrono::milliseconds(500);
constexpr double kFewestPixelsTall = 60;

std::string TooShort(const std::filesystem::path& file) {
  return fmt::format("{} lasts under half a second, too little to find the actor in; give a longer take.",
                     file.string());
}

std::optional<std::string> WhyHopeless(const Diagnosis& take) {
  if (take.performance.end() - take.performance.start() < kShortestTake) return TooShort(take.actor.suit);
  const Camera& camera = take.footage.camera();
  const double pixels = take.performance.suit().height_m * camera.fy / camera.PositionOnStage().norm();
  if (pixels >= kFewestPixelsTall) return std::nullopt;
  return fmt::format(
      "An actor at the stage's centre is only {:.0f} pixels tall in {}; film at a higher resolution, or from nearer.",
      pixels, take.footage.path().string());
}

}  // namespace

InputError Diagnosis::NoOverlap() const {
  return InputError(fmt::format("{} has no frame within the time that {} covers; check --time-offset.",
                                footage.path().string(), actor.suit.string()));
}

InputError Diagnosis::NeverAppears() const {
  return InputError(
      WhyHopeless(*this).value_or(fmt::format("The actor of {} never appears in {}; {}.", actor.suit.string(),
                                              footage.path().string(), segmentation.remedy())));
}

InputError Diagnosis::Mismatch() const {
  if (footage.streamed() < kShortestTake) return InputError(WhyHopeless(*this).value_or(TooShort(footage.path())));
  return InputError(WhyHopeless(*this).value_or(fmt::format(
      "{} and {} do not belong together, for nobody in the picture moves as the suit does; check that they are the "
      "same take{}, and {}.",
      footage.path().string(), actor.suit.string(),
      actor.offset ? " and that --time-offset is right" : " and start within 30 s of each other",
      segmentation.remedy())));
}

}  // namespace driftless
