#include "tracking/perception/segmentation/learnt_stage.h"

#include <algorithm>
#include <cstdlib>

#include "tracking/chamfer/shot_mask.h"
#include "tracking/perception/segmentation/relighter.h"

namespace driftless {
namespace {

constexpr int kMostCellsAcross = 480;
constexpr int kTileCells = 16;
constexpr Duration kLessonInterval = std::chrono::milliseconds(190);
// A change must last for so many lessons. A picture that the user took deserves more patience.
constexpr int kLessonsToMend = 2, kLessonsToMendGiven = 4;
// A sum over Y, U and V, in 8-bit levels.
constexpr int kRestTolerance = 20;
// Cells are read in their middle only, and outlines are blurred, so a change reaches further than its cells.
constexpr int kFringeCells = 2;
// The tolerance follows the median difference. Past this it is no noise, and hides the changes that need mending.
constexpr float kMostLumaTolerance = 40;
constexpr float kMostGain = 2;  // A darker picture than that is too coarse.

Window CoarseWindow(ImageSize picture) {
  int step = 2;
  while (std::max(picture.width, picture.height) > kMostCellsAcross * step) step *= 2;
  return WindowBetween(picture, {0, 0}, {picture.width, picture.height}, step);
}

}  // namespace

LearntStage::LearntStage(Frame picture, bool is_given)
    : background_(std::move(picture), is_given), is_given_(is_given) {
  differences_.Resize(CoarseWindow(background_.view().size()));
  cells_.assign(differences_.cells.size(), {.is_seen = is_given});
  tiles_across_ = window().width / kTileCells + 1;
  is_tile_changed_.resize(static_cast<std::size_t>(tiles_across_) * (window().height / kTileCells + 1));
}

void LearntStage::SetFrame(const FrameView& frame) {
  frame_ = frame;
  lighting_.Follow(frame, background_.view());
}

Shot LearntStage::ShotOf(const Window& window) const {
  const ColorEncoding encoding = frame_.encoding;
  return {CutoutOf(frame_, window),
          &background_.CellsOf(window.step),
          {lighting_.map(), lighting_.tolerances(), static_cast<float>(encoding.black_level()),
           encoding.full_range ? 255.0F : 219.0F}};
}

bool LearntStage::WantsLesson() const {
  return !window().empty() &&
         (!last_lesson_ || frame_.time < *last_lesson_ || frame_.time - *last_lesson_ >= kLessonInterval);
}

// As when a video begins black, or with its maker still before the lens.
bool LearntStage::IsOutdated() const {
  return !is_given_ && (lighting_.tolerances().luma > kMostLumaTolerance || lighting_.map().overall.gain > kMostGain);
}

void LearntStage::Learn(const Mask& people, bool shows_somebody) {
  outdated_lessons_ = IsOutdated() ? outdated_lessons_ + 1 : 0;
  if (outdated_lessons_ == kLessonsToMend) {
    const FrameView frame = frame_;
    *this = LearntStage(Frame(frame), false);
    SetFrame(frame);
  }
  last_lesson_ = frame_.time;
  SegmentShot(ShotOf(window()), differences_.cells);
  const int width = window().width, height = window().height;
  for (int index = 0; index < width * height; ++index) {
    Cell& cell = cells_[index];
    if (people.cells[index] != 0) continue;
    if (!cell.is_seen) Adopt(index % width, index / width);
    if (differences_.cells[index] == 0 || !shows_somebody) {
      cell.lessons = 0;
      continue;
    }
    const CellColor color = ColorOf(index);
    int change = 0;
    for (int plane = 0; plane < 3; ++plane) change += std::abs(color[plane] - cell.color[plane]);
    if (cell.lessons == 0 || change > kRestTolerance) cell = {color, 0, true};
    if (++cell.lessons < (is_given_ ? kLessonsToMendGiven : kLessonsToMend)) continue;

    cell.lessons = 0;
    const int x = index % width, y = index / width;
    Adopt(x, y);
    for (int row = std::max(y - kFringeCells, 0); row <= std::min(y + kFringeCells, height - 1); ++row) {
      for (int column = std::max(x - kFringeCells, 0); column <= std::min(x + kFringeCells, width - 1); ++column) {
        const int near = row * width + column;
        if (people.cells[near] == 0 && differences_.cells[near] == 0) Adopt(column, row);
      }
    }
  }
  RefreshTiles();
}

LearntStage::CellColor LearntStage::ColorOf(int cell) const {
  const int step = window().step;
  const int x = cell % window().width * step + step / 2, y = cell / window().width * step + step / 2;
  const Light light = lighting_.At(static_cast<float>(x), static_cast<float>(y));
  CellColor color;
  for (int plane = 0; plane < 3; ++plane) {
    const int by = plane == 0 ? 1 : 2;
    color[plane] =
        Relighter(light, plane, frame_.encoding.black_level()).Undo(frame_.planes[plane].row(y / by)[x / by]);
  }
  return color;
}

void LearntStage::Adopt(int column, int row) {
  const int step = window().step, left = column * step, top = row * step;
  const Light light = lighting_.At(left + step / 2.0F, top + step / 2.0F);
  for (int plane = 0; plane < 3; ++plane) {
    const Relighter relighter(light, plane, frame_.encoding.black_level());
    const int by = plane == 0 ? 1 : 2;
    for (int y = top / by; y < (top + step) / by; ++y) {
      const std::uint8_t* seen = frame_.planes[plane].row(y) + left / by;
      std::transform(seen, seen + step / by, background_.Row(plane, y) + left / by,
                     [&](int level) { return relighter.Undo(level); });
    }
  }
  for (int y = top; y < top + step; ++y) std::fill_n(background_.UnseenRow(y) + left, step, 0);
  cells_[row * window().width + column].is_seen = true;
  is_tile_changed_[row / kTileCells * tiles_across_ + column / kTileCells] = true;
}

void LearntStage::RefreshTiles() {
  const int side = kTileCells * window().step;
  const Eigen::Vector2i last(frame_.size().width - 1, frame_.size().height - 1);
  for (int tile = 0; tile < std::ssize(is_tile_changed_); ++tile) {
    if (!is_tile_changed_[tile]) continue;
    is_tile_changed_[tile] = false;
    const Eigen::Vector2i corner(tile % tiles_across_ * side, tile / tiles_across_ * side);
    background_.Refresh({corner, last.cwiseMin(corner + Eigen::Vector2i::Constant(side - 1))});
  }
}

}  // namespace driftless
