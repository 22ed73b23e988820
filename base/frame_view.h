#pragma once

#include <array>
#include <charconv>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <string_view>
#include <vector>

#include "base/time.h"

namespace driftless {

inline constexpr int kMostCameras = 4;

struct ImageSize {
  int width = 0;
  int height = 0;

  bool operator==(const ImageSize&) const = default;
};

// What a video's file says of its camera.
struct StatedOptics {
  std::optional<double> pixel_width;  // Over a pixel's height.
  std::optional<double> focal_35mm;
};

struct PlaneView {
  const std::uint8_t* data = nullptr;
  std::ptrdiff_t stride = 0;
  ImageSize size;

  const std::uint8_t* row(int y) const { return data + y * stride; }
};

enum class ColorMatrix { kBt601, kBt709, kBt2020 };

struct ColorEncoding {
  ColorMatrix matrix = ColorMatrix::kBt601;
  bool full_range = false;

  int black_level() const { return full_range ? 0 : 16; }
  bool operator==(const ColorEncoding&) const = default;
};

struct Rgb {
  std::uint8_t r = 0, g = 0, b = 0;
};

// Y, U and V.
std::array<std::uint8_t, 3> ToYuv(Rgb color, ColorEncoding encoding);

struct DevicePicture;

// An upright 8-bit YUV 4:2:0 picture that someone else owns. A monochrome one has 128 throughout U and V.
struct FrameView {
  std::array<PlaneView, 3> planes;  // Y, U, V. The last two have half the size, rounded up.
  ColorEncoding encoding;
  VideoTime time;
  const DevicePicture* on_gpu = nullptr;  // The same pixels, if they were decoded there.

  ImageSize size() const { return planes[0].size; }
};

// A picture that owns its pixels. Rows have no padding.
class Frame {
 public:
  Frame(ImageSize size, ColorEncoding encoding);  // Black.
  explicit Frame(const FrameView& source);

  FrameView view() const;
  std::vector<std::uint8_t>& plane(int index) { return planes_[index]; }
  const std::vector<std::uint8_t>& plane(int index) const { return planes_[index]; }
  void set_time(VideoTime time) { time_ = time; }

 private:
  ImageSize size_;
  ColorEncoding encoding_;
  VideoTime time_;
  std::array<std::vector<std::uint8_t>, 3> planes_;
};

// Left to right.
void Mirror(Frame& picture);

// Of "#rrggbb" or "rrggbb".
inline std::optional<Rgb> ParseHexColor(std::string_view text) {
  if (text.starts_with('#')) text.remove_prefix(1);
  std::uint32_t value = 0;
  if (text.size() != 6 || std::from_chars(text.begin(), text.end(), value, 16).ptr != text.end()) return std::nullopt;
  return Rgb{static_cast<std::uint8_t>(value >> 16), static_cast<std::uint8_t>(value >> 8),
             static_cast<std::uint8_t>(value)};
}

}  // namespace driftless
