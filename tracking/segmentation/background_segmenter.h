#pragma once

#include "tracking/segmentation/segmenter.h"

namespace driftless {

// The actor is whatever differs from the empty stage, other than by a shadow or a change of exposure.
class BackgroundSegmenter : public Segmenter {
 public:
  // The background has the size and colour encoding of the frames.
  explicit BackgroundSegmenter(Frame background);

  void SetFrame(const FrameView& frame) override;

 private:
  void ClassifyRow(const Window& window, int row, CellRow& is_actor) const override;

  Frame background_;
  std::vector<std::uint8_t> edges_;
  FrameView frame_;
  Lighting lighting_;
};

}  // namespace driftless
