#include "drivers/cameras/frame_converter.h"

#include <fmt/format.h>

#include <array>
#include <cmath>
#include <cstdlib>
#include <cstring>

#include "drivers/cameras/ffmpeg_versions.h"

extern "C" {
#include <libavfilter/buffersink.h>
#include <libavfilter/buffersrc.h>
#include <libavutil/pixdesc.h>
}

namespace driftless {
namespace {

const AVPixFmtDescriptor& LayoutOf(int pixel_format) {
  return *av_pix_fmt_desc_get(static_cast<AVPixelFormat>(pixel_format));
}

bool IsRgb(int pixel_format) {
  return (LayoutOf(pixel_format).flags & (AV_PIX_FMT_FLAG_RGB | AV_PIX_FMT_FLAG_PAL)) != 0;
}

bool IsGrey(int pixel_format) { return !IsRgb(pixel_format) && LayoutOf(pixel_format).nb_components < 3; }

ColorEncoding EncodingOf(const AVFrame& frame) {
  if (IsRgb(frame.format)) return {};
  ColorEncoding encoding;
  if (frame.colorspace == AVCOL_SPC_BT709) encoding.matrix = ColorMatrix::kBt709;
  if (frame.colorspace == AVCOL_SPC_BT2020_NCL || frame.colorspace == AVCOL_SPC_BT2020_CL) {
    encoding.matrix = ColorMatrix::kBt2020;
  }
  const bool full_by_default =
      IsGrey(frame.format) || std::string_view(LayoutOf(frame.format).name).starts_with("yuvj");
  encoding.full_range =
      frame.color_range == AVCOL_RANGE_UNSPECIFIED ? full_by_default : frame.color_range == AVCOL_RANGE_JPEG;
  return encoding;
}

ImageSize Turned(ImageSize size, Orientation orientation) {
  return orientation.transpose ? ImageSize{size.height, size.width} : size;
}

// FFmpeg 4 makes no matrix of it.
Orientation ExifOrientationOf(const AVFrame& frame) {
  const AVDictionaryEntry* tag = av_dict_get(frame.metadata, "Orientation", nullptr, 0);
  const long number = tag != nullptr ? std::strtol(tag->value, nullptr, 10) : 1;
  if (number < 1 || number > 8) return {};
  return {.transpose = number > 4, .mirror_x = number % 4 >= 2, .mirror_y = (number - 1) % 4 >= 2};
}

// The scale filter's options for one of its sides, "in" or "out".
std::string EncodingOptions(std::string_view side, ColorEncoding encoding) {
  constexpr std::array kMatrixNames = {"bt601", "bt709", "bt2020"};
  return fmt::format(":{0}_color_matrix={1}:{0}_range={2}", side, kMatrixNames[static_cast<int>(encoding.matrix)],
                     encoding.full_range ? "full" : "limited");
}

}  // namespace

Orientation Orientation::OfQuarterTurns(int turns) {
  const int quarter = turns & 3;
  return {.transpose = quarter % 2 == 1, .mirror_x = quarter == 1 || quarter == 2, .mirror_y = quarter >= 2};
}

std::optional<int> Orientation::AsQuarterTurns() const {
  for (int turns = 0; turns < 4; ++turns) {
    if (*this == OfQuarterTurns(turns)) return turns;
  }
  return std::nullopt;
}

void HalveColorRows(AVFrame& frame) {
  if (frame.format != AV_PIX_FMT_YUVJ422P) return;
  frame.format = AV_PIX_FMT_YUVJ420P;
  frame.linesize[1] *= 2;
  frame.linesize[2] *= 2;
}

Orientation OrientationOf(const AVFrame& frame, const AVStream& stream) {
  const AVFrameSideData* own = av_frame_get_side_data(&frame, AV_FRAME_DATA_DISPLAYMATRIX);
  const std::span bytes =
      own != nullptr ? std::span<const std::uint8_t>(own->data, own->size) : DisplayMatrixOf(stream);
  std::array<std::int32_t, 9> matrix{};
  if (bytes.size() < sizeof(matrix)) return ExifOrientationOf(frame);
  std::memcpy(matrix.data(), bytes.data(), sizeof(matrix));
  // The matrix shows the stored point (x, y) at (a x + c y, b x + d y).
  const double a = matrix[0], b = matrix[1], c = matrix[3], d = matrix[4];
  if (std::abs(b) > std::abs(a)) return {.transpose = true, .mirror_x = c < 0, .mirror_y = b < 0};
  return {.mirror_x = a < 0, .mirror_y = d < 0};
}

PictureFormat UprightFormatOf(const AVFrame& frame, Orientation orientation) {
  return {Turned({frame.width, frame.height}, orientation), EncodingOf(frame)};
}

std::string FrameConverter::DescribeFilters(const Source& source) const {
  const ImageSize size = Turned(target_.size, orientation_);
  const std::string scale = fmt::format(
      "scale=w={}:h={}:flags=bicubic+accurate_rnd+full_chroma_int+full_chroma_inp+bitexact", size.width, size.height);
  std::string filters = scale;
  if (IsGrey(source.pixel_format) && !source.format.encoding.full_range) {
    // The scaler takes all grey for full range, so first give it neutral chroma and leave its values alone.
    filters = "scale=in_range=full:out_range=full,format=yuv420p," + scale;
  }
  // As the CPU decodes it, or the scaler would round it otherwise.
  if (source.pixel_format == AV_PIX_FMT_P010)
    filters = "scale=in_range=full:out_range=full:flags=neighbor+accurate_rnd,format=yuv420p10," + scale;
  if (!IsRgb(source.pixel_format)) {
    filters += EncodingOptions("in", source.format.encoding);
    // The scaler would change the matrix by way of 8-bit RGB, and lose a level or two.
    if (source.format.encoding.matrix != target_.encoding.matrix) filters += ",format=gbrp16," + scale;
  }
  filters += pixels_ == Pixels::kRgb ? ",format=rgb24" : EncodingOptions("out", target_.encoding) + ",format=yuv420p";

  if (orientation_.transpose) {
    constexpr std::array kDirections = {"cclock_flip", "clock", "cclock", "clock_flip"};
    return filters + ",transpose=" + kDirections[int{orientation_.mirror_x} + 2 * int{orientation_.mirror_y}];
  }
  if (orientation_.mirror_x) filters += ",hflip";
  if (orientation_.mirror_y) filters += ",vflip,copy";  // Without the copy, strides would be negative.
  return filters;
}

bool FrameConverter::BuildGraph(const Source& source) {
  graph_source_.reset();
  graph_.reset(Allocated(avfilter_graph_alloc()));
  graph_->nb_threads = 1;
  const std::string description =
      fmt::format("buffer@input=video_size={}x{}:pix_fmt={}:time_base=1/1:pixel_aspect=1/1,{},buffersink@output",
                  source.format.size.width, source.format.size.height, source.pixel_format, DescribeFilters(source));
  if (avfilter_graph_parse_ptr(graph_.get(), description.c_str(), nullptr, nullptr, nullptr) < 0) return false;
  if (avfilter_graph_config(graph_.get(), nullptr) < 0) return false;
  input_ = avfilter_graph_get_filter(graph_.get(), "buffer@input");
  output_ = avfilter_graph_get_filter(graph_.get(), "buffersink@output");
  graph_source_ = source;
  return true;
}

bool FrameConverter::Convert(AVFrame& frame) {
  const Source source{UprightFormatOf(frame, {}), frame.format};
  const bool is_420 = frame.format == AV_PIX_FMT_YUV420P || frame.format == AV_PIX_FMT_YUVJ420P;
  if (is_420 && pixels_ == Pixels::kYuv420 && orientation_ == Orientation{} && source.format == target_) return true;

  if (source != graph_source_ && !BuildGraph(source)) return false;
  frame.sample_aspect_ratio = {1, 1};  // A calibration describes the stored pixels, whatever their shape.
  return av_buffersrc_add_frame(input_, &frame) >= 0 && av_buffersink_get_frame(output_, &frame) >= 0;
}

}  // namespace driftless
