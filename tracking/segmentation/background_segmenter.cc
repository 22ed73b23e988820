#include "tracking/segmentation/background_segmenter.h"

#include <algorithm>

#include "tracking/segmentation/relighter.h"

namespace driftless {

BackgroundSegmenter::BackgroundSegmenter(Frame background, std::size_t actor_count)
    : background_(std::move(background)), actor_count_(actor_count), changes_(background_.view().size()) {
  actors_.reserve(actor_count);
  differences_.Resize(changes_.window());
}

void BackgroundSegmenter::SetFrame(const FrameView& frame) {
  frame_ = frame;
  lighting_.Measure(frame, background_.view());
  if (changes_.WantsFrameAt(frame.time)) {
    Segment(changes_.window(), differences_);
    Adopt(changes_.Find(differences_, frame, background_.view(), lighting_, {actors_, actors_.size() >= actor_count_}));
  }
  actors_.clear();
}

void BackgroundSegmenter::Protect(const Window& actor) {
  if (!actor.empty()) actors_.push_back(actor);
}

void BackgroundSegmenter::Adopt(const Mask& changed) {
  const int step = changed.window.step;
  const auto cells = changed.cells.begin(), end = changed.cells.end();
  Eigen::AlignedBox2i touched;
  for (auto at = cells; (at = std::find(at, end, 1)) != end; ++at) {
    const int cell = static_cast<int>(at - cells);
    const Eigen::Vector2i corner(cell % changed.window.width * step, cell / changed.window.width * step);
    const Light light = lighting_.At(corner.x() + step / 2.0F, corner.y() + step / 2.0F);
    for (int plane = 0; plane < 3; ++plane) {
      const Relighter relighter(light, plane, frame_.encoding.black_level());
      const int by = plane == 0 ? 1 : 2;
      for (int y = corner.y() / by; y < (corner.y() + step) / by; ++y) {
        const std::uint8_t* seen = frame_.planes[plane].row(y) + corner.x() / by;
        std::transform(seen, seen + step / by, background_.Row(plane, y) + corner.x() / by,
                       [&](int level) { return relighter.Undo(level); });
      }
    }
    touched.extend(corner).extend(corner + Eigen::Vector2i::Constant(step - 1));
  }
  if (!touched.isEmpty()) background_.Refresh(touched);
}

Shot BackgroundSegmenter::ShotOf(const Window& window) const {
  const ColorEncoding encoding = frame_.encoding;
  return {CutoutOf(frame_, window),
          &background_.CellsOf(window.step),
          {lighting_.map(), lighting_.tolerances(), static_cast<float>(encoding.black_level()),
           encoding.full_range ? 255.0F : 219.0F}};
}

}  // namespace driftless
