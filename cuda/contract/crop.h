#pragma once

// From a frame's pixels to a network's input.

#include "cuda/contract/formulas.h"
#include "cuda/contract/shot.h"

namespace driftless {

// One for all colour matrices, which differ by less than cameras do.
inline constexpr float kRedByV = 1.5F, kGreenByU = -0.26F, kGreenByV = -0.59F, kBlueByU = 1.81F;

// A square of a 4:2:0 picture, which may be turned and reach past the picture's edge. Out there it is black.
struct CropReading {
  Plane planes[3];
  DevicePicture on_device;
  int width = 0, height = 0;
  Float2 corner, across, down;  // In the picture: the crop's first pixel, and the steps from that.
  bool is_full_range = false;
  float black = 0;  // What the network takes for black. White is 1.

  DRIFTLESS_FORMULA float black_level() const { return is_full_range ? 0 : 16; }
  DRIFTLESS_FORMULA float luma_unit() const { return is_full_range ? 1 / 255.0F : 1 / 219.0F; }
  DRIFTLESS_FORMULA float chroma_unit() const { return is_full_range ? 1 / 255.0F : 1 / 224.0F; }
};

// The four pixels around a place.
struct Corners {
  DRIFTLESS_FORMULA Corners(Float2 place, int plane_width, int plane_height)
      : width(plane_width), height(plane_height) {
    // Moved so that the cast rounds down.
    const float x = Smaller(Larger(place.x + 2, 0), static_cast<float>(width + 2));
    const float y = Smaller(Larger(place.y + 2, 0), static_cast<float>(height + 2));
    left = static_cast<int>(x) - 2;
    top = static_cast<int>(y) - 2;
    right_share = x - static_cast<float>(left + 2);
    lower_share = y - static_cast<float>(top + 2);
  }

  DRIFTLESS_FORMULA float Blend(const SpacedPlane& plane, float outside) const {
    const auto at = [&](int x, int y) {
      return x >= 0 && y >= 0 && x < width && y < height ? static_cast<float>(plane.At(x, y)) : outside;
    };
    const auto along = [&](int y) { return at(left, y) + right_share * (at(left + 1, y) - at(left, y)); };
    return along(top) + lower_share * (along(top + 1) - along(top));
  }

  int width, height, left, top;
  float right_share, lower_share;
};

// Writes one pixel of the crop.
DRIFTLESS_FORMULA void ReadCropPixel(const CropReading& crop, const SpacedPlane* planes, int column, int row,
                                     float* rgb) {
  const Float2 place =
      Along(Along(crop.corner, crop.down, static_cast<float>(row)), crop.across, static_cast<float>(column));
  const Corners luma(place, crop.width, crop.height);
  const Corners chroma({place.x / 2 - 0.25F, place.y / 2 - 0.25F}, (crop.width + 1) / 2, (crop.height + 1) / 2);
  const float y = crop.luma_unit() * (luma.Blend(planes[0], crop.black_level()) - crop.black_level());
  const float u = crop.chroma_unit() * (chroma.Blend(planes[1], 128) - 128);
  const float v = crop.chroma_unit() * (chroma.Blend(planes[2], 128) - 128);
  const auto level = [black = crop.black](float value) { return black + (1 - black) * Smaller(Larger(value, 0), 1); };
  rgb[0] = level(y + kRedByV * v);
  rgb[1] = level(y + kGreenByU * u + kGreenByV * v);
  rgb[2] = level(y + kBlueByU * u);
}

// All of them, from the host's planes.
inline void ReadCropPlainly(const CropReading& crop, int side, float* rgb) {
  const SpacedPlane planes[3] = {{crop.planes[0]}, {crop.planes[1]}, {crop.planes[2]}};
  for (int pixel = 0; pixel < side * side; ++pixel)
    ReadCropPixel(crop, planes, pixel % side, pixel / side, rgb + 3 * pixel);
}

}  // namespace driftless
