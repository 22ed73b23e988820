#include "tracking/perception/segmentation/key_color.h"

#include <algorithm>
#include <cmath>

#include "tracking/perception/segmentation/sparse_grid.h"

namespace driftless {
namespace {

// Less chroma than this, in 8-bit levels, is grey.
constexpr float kGreyChroma = 12;

bool IsMonochrome(const FrameView& frame) {
  int strongest = 0;
  ForSparsePixels(frame.size(), [&](int x, int y) {
    for (const int plane : {1, 2})
      strongest = std::max(strongest, std::abs(frame.planes[plane].row(y / 2)[x / 2] - 128));
  });
  return strongest == 0;
}

}  // namespace

ColorRange RangeOfKey(Rgb suit_color, const FrameView& frame) {
  const auto [y, u, v] = ToYuv(suit_color, frame.encoding);
  const auto black = static_cast<float>(frame.encoding.black_level());
  const float luma = y - black;
  const float chroma = std::hypot(u - 128.0F, v - 128.0F);
  if (chroma < kGreyChroma || IsMonochrome(frame)) {
    return {.black_level = black,
            .min_luma = 0.65F * luma - 20,
            .max_luma = 1.2F * luma + 20,
            .min_chroma = -kGreyChroma,
            .max_chroma = kGreyChroma,
            .hue_slack = kGreyChroma};
  }
  return {.black_level = black,
          .min_luma = 0.1F * luma,
          .max_luma = 255,
          .hue_u = (u - 128.0F) / chroma,
          .hue_v = (v - 128.0F) / chroma,
          .min_chroma = 0.08F * chroma,
          .min_saturation = 0.42F * chroma / std::max(luma, 1.0F),
          .max_chroma = 255,
          .hue_slack = 2,
          .hue_slope = 0.45F};
}

}  // namespace driftless
