#pragma once

#include <optional>
#include <string>

#include "drivers/cameras/ffmpeg.h"
#include "drivers/cameras/video_reader.h"

extern "C" {
#include <libavfilter/avfilter.h>
}

namespace driftless {

// What makes a stored picture upright, in this order.
struct Orientation {
  bool transpose = false;
  bool mirror_x = false;
  bool mirror_y = false;

  // This, followed by a flip left to right if `mirrored`.
  Orientation MirroredIf(bool mirrored) const { return {transpose, mirror_x != mirrored, mirror_y}; }

  // Clockwise. One that mirrors has none.
  static Orientation OfQuarterTurns(int turns);
  std::optional<int> AsQuarterTurns() const;

  bool operator==(const Orientation&) const = default;
};

// From the frame's display matrix (EXIF in a photo), else the track's.
Orientation OrientationOf(const AVFrame& frame, const AVStream& stream);

// The format that changes `frame` least.
PictureFormat UprightFormatOf(const AVFrame& frame, Orientation orientation);

// Webcams' MJPEG is mostly 4:2:2. Passing over every other row of its colour makes it 4:2:0 without touching a pixel.
void HalveColorRows(AVFrame& frame);

// Turns decoded frames of any kind into upright 8-bit 4:2:0, or RGB, of one format. Private to this folder.
class FrameConverter {
 public:
  enum class Pixels { kYuv420, kRgb };

  FrameConverter(Orientation orientation, PictureFormat target, Pixels pixels = Pixels::kYuv420)
      : orientation_(orientation), target_(target), pixels_(pixels) {}

  const PictureFormat& target() const { return target_; }

  // Converts in place, and leaves alone a frame that needs nothing. False if FFmpeg has no such conversion.
  bool Convert(AVFrame& frame);

 private:
  struct Source {
    PictureFormat format;
    int pixel_format = AV_PIX_FMT_NONE;

    bool operator==(const Source&) const = default;
  };

  std::string DescribeFilters(const Source& source) const;
  bool BuildGraph(const Source& source);

  Orientation orientation_;
  PictureFormat target_;
  Pixels pixels_;
  std::optional<Source> graph_source_;
  FfmpegOwner<AVFilterGraph, avfilter_graph_free> graph_;
  AVFilterContext* input_ = nullptr;
  AVFilterContext* output_ = nullptr;
};

}  // namespace driftless
