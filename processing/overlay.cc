#include "processing/overlay.h"

#include "processing/pictures/drawing.h"

namespace driftless {
namespace {

void TintMask(const Mask& mask, Rgb color, Frame& picture) {
  const Window& window = mask.window;
  Tint(
      [&](int x, int y) {
        const int column = (x - window.left) / window.step, row = (y - window.top) / window.step;
        return x >= window.left && y >= window.top && column < window.width && row < window.height &&
               mask.cells[row * window.width + column] != 0;
      },
      color, picture);
}

}  // namespace

Rgb OutlineColor(std::size_t actor_index) {
  constexpr std::array<Rgb, 4> kColors = {{{255, 230, 0}, {0, 230, 255}, {255, 70, 220}, {255, 130, 0}}};
  return kColors[actor_index % kColors.size()];
}

OutlinePainter::OutlinePainter(const Camera& camera, std::span<const SolvedActor> actors,
                               const BackendMaker& make_backend)
    : actors_(actors) {
  for (const SolvedActor& actor : actors) renderers_.emplace_back(camera, actor.performance->body(), make_backend());
}

std::vector<Eigen::AlignedBox2d> OutlinePainter::Paint(Frame& picture) {
  std::vector<Eigen::AlignedBox2d> spans(actors_.size());
  for (std::size_t index = 0; index < actors_.size(); ++index) {
    const SolvedActor& actor = actors_[index];
    const SuitTime time = actor.offset.ToSuit(picture.view().time);
    if (!actor.performance->Covers(time)) continue;
    // A frame that was skipped shows the mask before it, so that the overlay does not flicker.
    const VideoTime now = picture.view().time;
    const auto after = std::ranges::upper_bound(actor.sightings, now, {}, &Sighting::time);
    if (after != actor.sightings.begin() && now - std::prev(after)->time < kLostAfter) {
      std::prev(after)->mask.Unpack(mask_);
      TintMask(mask_, OutlineColor(index), picture);
    }
    actor.performance->PoseAt(time, posed_);
    Placement placement = actor.performance->PlacementAt(time, actor.path);
    placement.centre -= actor.camera_shift;
    const std::vector<Segment> outline = renderers_[index].Outline(posed_, placement);
    DrawSegments(outline, OutlineColor(index), 1, picture);
    for (const auto& [from, to] : outline) spans[index].extend(from).extend(to);
  }
  return spans;
}

void WriteOverlay(Footage& footage, std::span<const SolvedActor> actors, const BackendMaker& make_backend,
                  VideoWriter& writer) {
  OutlinePainter painter(footage.camera(), actors, make_backend);
  footage.Stream("Drawing the overlay", [&](const FrameView& frame) {
    Frame picture(frame);
    painter.Paint(picture);
    writer.Write(picture.view());
    return true;
  });
  writer.Finish();
}

}  // namespace driftless
