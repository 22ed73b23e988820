#include "server/offline/overlay.h"

#include "server/drawing.h"
#include "tracking/chamfer/outline_fitter.h"

namespace driftless {
namespace {

constexpr std::array<Rgb, 4> kActorColors = {{{255, 230, 0}, {0, 230, 255}, {255, 70, 220}, {255, 130, 0}}};

}  // namespace

void WriteOverlay(Footage& footage, std::span<const SolvedActor> actors, const BackendMaker& make_backend,
                  VideoWriter& writer) {
  std::vector<OutlineFitter> renderers;
  for (const SolvedActor& actor : actors)
    renderers.emplace_back(footage.camera(), actor.performance->body(), make_backend());

  PosedBody posed;
  footage.Stream("Drawing the overlay", [&](const FrameView& frame) {
    Frame picture(frame);
    for (std::size_t index = 0; index < actors.size(); ++index) {
      const SolvedActor& actor = actors[index];
      const SuitTime time = actor.offset.ToSuit(frame.time);
      if (!actor.performance->Covers(time)) continue;
      actor.performance->PoseAt(time, posed);
      DrawSegments(renderers[index].Outline(posed, actor.performance->PlacementAt(time, actor.path)),
                   kActorColors[index % kActorColors.size()], 1, picture);
    }
    writer.Write(picture.view());
    return true;
  });
  writer.Finish();
}

}  // namespace driftless
