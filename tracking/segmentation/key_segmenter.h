#pragma once

#include "tracking/segmentation/segmenter.h"

namespace driftless {

// The actor is whatever has the suit's colour: by hue, so that shading does not matter, or by brightness if the suit or
// the video has no hue.
class KeySegmenter : public Segmenter {
 public:
  explicit KeySegmenter(Rgb suit_color) : suit_color_(suit_color) {}

  void SetFrame(const FrameView& frame) override;
  Shot ShotOf(const Window& window) const override {
    return {.cutout = CutoutOf(frame_, window), .suit_colors = range_};
  }

 private:
  Rgb suit_color_;
  FrameView frame_;
  ColorRange range_;
};

}  // namespace driftless
