#pragma once

#include <span>
#include <vector>

#include "drivers/cameras/video_writer.h"
#include "formats/solved/solved_actor.h"
#include "processing/footage.h"
#include "tracking/chamfer/backend_choice.h"
#include "tracking/chamfer/outline_fitter.h"

namespace driftless {

Rgb OutlineColor(std::size_t actor_index);

// Tints the mask that each actor was fitted to, and draws their outline where the result puts it. The actors must
// outlive it.
class OutlinePainter {
 public:
  OutlinePainter(int camera, std::span<const SolvedActor> actors, const BackendMaker& make_backend);

  // Returns the pixels that each actor's outline spans: an empty box if it is not drawn.
  std::vector<Eigen::AlignedBox2d> Paint(Frame& picture);

 private:
  int camera_;
  std::span<const SolvedActor> actors_;
  std::vector<OutlineFitter> renderers_;
  PosedBody posed_;
  Mask mask_;
};

// Several videos stand two abreast, each in a tile of the first one's shape.
PictureFormat OverlayFormat(std::span<Footage* const> videos);
// The footage with the masks and outlines on it.
void WriteOverlay(std::span<Footage* const> videos, std::span<const SolvedActor> actors,
                  const BackendMaker& make_backend, VideoWriter& writer);

}  // namespace driftless
