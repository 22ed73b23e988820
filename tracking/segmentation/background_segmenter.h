#pragma once

#include "tracking/segmentation/background.h"
#include "tracking/segmentation/lighting.h"
#include "tracking/segmentation/segmenter.h"
#include "tracking/segmentation/stage_changes.h"

namespace driftless {

// The actor is whatever differs from the empty stage, other than by a shadow or a change of light. The background is
// mended where the stage itself has changed, and stays so when time starts again.
class BackgroundSegmenter : public Segmenter {
 public:
  // The background has the size and colour encoding of the frames.
  explicit BackgroundSegmenter(Frame background, std::size_t actor_count = 1);

  void SetFrame(const FrameView& frame) override;
  void Protect(const Window& actor) override;
  Shot ShotOf(const Window& window) const override;
  void set_actor_count(std::size_t count) { actor_count_ = count; }

 private:
  void Adopt(const Mask& changed);

  Background background_;
  FrameView frame_;
  Lighting lighting_;
  std::size_t actor_count_;
  std::vector<Window> actors_;  // In the current frame.
  StageChanges changes_;
  Mask differences_;
};

}  // namespace driftless
