#include "tracking/perception/actor_segmenter.h"

#include <algorithm>

#include "tracking/chamfer/shot.h"
#include "tracking/chamfer/shot_mask.h"
#include "tracking/perception/person_cells.h"
#include "tracking/perception/segmentation/key_color.h"

namespace driftless {
namespace {

constexpr int kLessonStride = 2;  // In cells.
constexpr double kLeastKeyedShare = 0.25;
// The error is believed at once when it rises, and falls by this much of the way.
constexpr double kRecovery = 0.5;

struct TaughtCell {
  int index;  // In a palette.
  int hint;
  bool was_actor;
};

}  // namespace

Shot ActorSegmenter::ShotOf(const Perception& perception, const Window& window) const {
  const FrameView& frame = perception.frame();
  if (key_color_) return {.cutout = CutoutOf(frame, window), .suit_colors = RangeOfKey(*key_color_, frame)};
  Shot shot = perception.stage().ShotOf(window);
  shot.palette = &learner_.palette();
  return shot;
}

Shot ActorSegmenter::Learn(const Perception& perception, const Person& actor, const Window& window,
                           const GridMaker& grids, std::span<const Sphere> others) {
  Shot shot = ShotOf(perception, window);
  if (key_color_) return shot;
  Mask zones;
  zones.Resize(window);
  FindZones(actor.mask, zones);
  grids.Paint(others, kFarZone, zones);
  FindHints(actor.mask, window, hints_);
  std::vector<std::uint8_t> seen(3 * zones.cells.size());
  SampleCutout(shot.cutout, seen.data());
  const SampledShot sampled{seen.data(), &shot.stage->levels[shot.stage->StartOf(shot.cutout)],
                            static_cast<std::size_t>(shot.stage->width), shot.stage->PlaneBytes()};

  const Palette& palette = learner_.palette();
  std::vector<int> on_actor, beside_actor;
  std::vector<TaughtCell> taught;
  for (int row = 0; row < window.height; row += kLessonStride) {
    for (int column = 0; column < window.width; column += kLessonStride) {
      const int cell = row * window.width + column;
      if (zones.cells[cell] == kFarZone) continue;
      const int index = PaletteIndex(shot, sampled, column, row);
      taught.push_back({index, hints_[cell], palette.odds[index] > 0});
      if (zones.cells[cell] != kEdgeZone) (zones.cells[cell] == kInsideZone ? on_actor : beside_actor).push_back(index);
    }
  }
  learner_.Learn(on_actor, beside_actor);

  const auto is_actor = [&](const TaughtCell& cell) { return palette.odds[cell.index] + cell.hint > 0; };
  const double wrong =
      std::ranges::count_if(taught, [&](const TaughtCell& it) { return it.was_actor != is_actor(it); });
  const double error = std::min(wrong / std::max<double>(std::ranges::count_if(taught, is_actor), 1), 1.0);
  error_ = std::max(error, std::lerp(error_, error, kRecovery));
  shot.hints = hints_.data();
  return shot;
}

bool ActorSegmenter::CouldBe(const Perception& perception, const Person& person) const {
  if (!key_color_) return true;
  Mask zones, keyed;
  const Eigen::Vector2d reach = Eigen::Vector2d::Constant(person.best_crop.up.norm());
  zones.Resize(
      WindowBetween(perception.frame().size(), person.best_crop.centre - reach, person.best_crop.centre + reach, 2));
  if (zones.window.empty()) return false;
  FindZones(person.mask, zones);
  keyed.Resize(zones.window);
  SegmentShot(ShotOf(perception, zones.window), keyed.cells);
  int inside = 0, colored = 0;
  for (std::size_t cell = 0; cell < zones.cells.size(); ++cell) {
    if (zones.cells[cell] != kInsideZone) continue;
    ++inside;
    colored += keyed.cells[cell];
  }
  return colored > kLeastKeyedShare * inside;
}

}  // namespace driftless
