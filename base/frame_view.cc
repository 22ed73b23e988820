#include "base/frame_view.h"

#include <algorithm>
#include <cmath>

namespace driftless {
namespace {

constexpr std::uint8_t kNeutralChroma = 128;

struct LumaWeights {
  double red;
  double blue;
};

LumaWeights WeightsOf(ColorMatrix matrix) {
  if (matrix == ColorMatrix::kBt709) return {0.2126, 0.0722};
  if (matrix == ColorMatrix::kBt2020) return {0.2627, 0.0593};
  return {0.299, 0.114};
}

std::uint8_t ToByte(double value) { return static_cast<std::uint8_t>(std::clamp(std::lround(value), 0L, 255L)); }

ImageSize PlaneSize(ImageSize size, int plane) {
  return plane == 0 ? size : ImageSize{(size.width + 1) / 2, (size.height + 1) / 2};
}

}  // namespace

std::array<std::uint8_t, 3> ToYuv(Rgb color, ColorEncoding encoding) {
  const LumaWeights weights = WeightsOf(encoding.matrix);
  const double luma = weights.red * color.r + (1 - weights.red - weights.blue) * color.g + weights.blue * color.b;
  const double luma_scale = encoding.full_range ? 1 : 219.0 / 255;
  const double chroma_scale = encoding.full_range ? 1 : 224.0 / 255;
  return {ToByte(encoding.black_level() + luma_scale * luma),
          ToByte(kNeutralChroma + chroma_scale * (color.b - luma) / (2 * (1 - weights.blue))),
          ToByte(kNeutralChroma + chroma_scale * (color.r - luma) / (2 * (1 - weights.red)))};
}

Frame::Frame(ImageSize size, ColorEncoding encoding) : size_(size), encoding_(encoding) {
  const std::array<std::uint8_t, 3> black = ToYuv({}, encoding);
  for (int plane = 0; plane < 3; ++plane) {
    const auto [width, height] = PlaneSize(size, plane);
    planes_[plane].assign(static_cast<std::size_t>(width) * height, black[plane]);
  }
}

Frame::Frame(const FrameView& source) : size_(source.size()), encoding_(source.encoding), time_(source.time) {
  for (int plane = 0; plane < 3; ++plane) {
    const auto [width, height] = PlaneSize(size_, plane);
    planes_[plane].reserve(static_cast<std::size_t>(width) * height);
    for (int y = 0; y < height; ++y) {
      const std::uint8_t* row = source.planes[plane].row(y);
      planes_[plane].insert(planes_[plane].end(), row, row + width);
    }
  }
}

FrameView Frame::view() const {
  FrameView frame{.encoding = encoding_, .time = time_};
  for (int plane = 0; plane < 3; ++plane) {
    const ImageSize size = PlaneSize(size_, plane);
    frame.planes[plane] = {planes_[plane].data(), size.width, size};
  }
  return frame;
}

void Mirror(Frame& picture) {
  for (int plane = 0; plane < 3; ++plane) {
    const int width = picture.view().planes[plane].size.width;
    for (auto row = picture.plane(plane).begin(); row != picture.plane(plane).end(); row += width)
      std::reverse(row, row + width);
  }
}

}  // namespace driftless
