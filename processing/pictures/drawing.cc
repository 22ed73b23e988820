#include "processing/pictures/drawing.h"

#include <opencv2/imgproc.hpp>

#include "calibration/opencv_views.h"

namespace driftless {
namespace {

constexpr int kFractionBits = 4;

// One plane of a picture, and a colour's level in it.
struct InkedPlane {
  cv::Mat pixels;
  int subsampling;
  std::uint8_t level;

  cv::Point FixedPoint(const Eigen::Vector2d& pixel) const {
    const Eigen::Array2d at = ((pixel.array() + 0.5) / subsampling - 0.5) * (1 << kFractionBits);
    return {cvRound(at.x()), cvRound(at.y())};
  }
  int Thickness(int weight) const {
    return std::max(
        1, weight * std::max({pixels.cols * subsampling, pixels.rows * subsampling, 1200}) / 1200 / subsampling);
  }
};

std::array<InkedPlane, 3> InkedPlanesOf(Frame& picture, Rgb color) {
  const FrameView view = picture.view();
  const std::array<std::uint8_t, 3> levels = ToYuv(color, view.encoding);
  std::array<InkedPlane, 3> inked;
  for (int plane = 0; plane < 3; ++plane) {
    const ImageSize size = view.planes[plane].size;
    inked[plane] = {cv::Mat(size.height, size.width, CV_8U, picture.plane(plane).data()), plane == 0 ? 1 : 2,
                    levels[plane]};
  }
  return inked;
}

}  // namespace

void DrawSegments(std::span<const Segment> segments, Rgb color, int weight, Frame& picture) {
  for (InkedPlane& inked_plane : InkedPlanesOf(picture, color)) {
    for (const auto& [from, to] : segments) {
      cv::line(inked_plane.pixels, inked_plane.FixedPoint(from), inked_plane.FixedPoint(to), inked_plane.level,
               inked_plane.Thickness(weight), cv::LINE_AA, kFractionBits);
    }
  }
}

void DrawDot(const Eigen::Vector2d& pixel, Rgb color, int weight, Frame& picture) {
  for (InkedPlane& inked_plane : InkedPlanesOf(picture, color)) {
    cv::circle(inked_plane.pixels, inked_plane.FixedPoint(pixel), inked_plane.Thickness(weight) << kFractionBits,
               inked_plane.level, cv::FILLED, cv::LINE_AA, kFractionBits);
  }
}

void DrawLabel(const std::string& text, const Eigen::Vector2d& pixel, Rgb color, Frame& picture) {
  std::array<InkedPlane, 3> ground = InkedPlanesOf(picture, {20, 20, 20}), ink = InkedPlanesOf(picture, color);
  const double scale = std::max(0.35, std::max(ink[0].pixels.cols, ink[0].pixels.rows) / 2800.0);
  const int padding = cvCeil(7 * scale);
  const cv::Size size = cv::getTextSize(text, cv::FONT_HERSHEY_SIMPLEX, scale, 1, nullptr);
  const cv::Point corner(cvRound(pixel.x()), cvRound(pixel.y()));
  const cv::Point opposite = corner + cv::Point(size.width + 2 * padding, size.height + 2 * padding);
  // The letters are too fine for the colour planes, which take the ink's hue throughout.
  for (InkedPlane* inked_plane : {&ground[0], &ink[1], &ink[2]}) {
    cv::rectangle(inked_plane->pixels, corner / inked_plane->subsampling, opposite / inked_plane->subsampling,
                  inked_plane->level, cv::FILLED);
  }
  cv::putText(ink[0].pixels, text, {corner.x + padding, opposite.y - padding}, cv::FONT_HERSHEY_SIMPLEX, scale, 235,
              ink[0].Thickness(1), cv::LINE_AA);
}

void DrawPicture(const FrameView& drawn, const Eigen::Vector2i& corner, ImageSize box, Frame& picture) {
  const double scale = std::min(1.0 * box.width / drawn.size().width, 1.0 * box.height / drawn.size().height);
  const cv::Size half(std::max(static_cast<int>(scale * drawn.size().width / 2), 1),
                      std::max(static_cast<int>(scale * drawn.size().height / 2), 1));
  const cv::Point start(corner.x() / 2 + (box.width / 2 - half.width) / 2,
                        corner.y() / 2 + (box.height / 2 - half.height) / 2);
  for (int plane = 0; plane < 3; ++plane) {
    const int by = plane == 0 ? 2 : 1;
    cv::Mat into = AsMat(picture.view().planes[plane])({start * by, half * by});
    cv::resize(AsMat(drawn.planes[plane]), into, into.size(), 0, 0, cv::INTER_AREA);
  }
}

void Tint(const std::function<bool(int x, int y)>& is_tinted, Rgb color, Frame& picture) {
  for (InkedPlane& inked_plane : InkedPlanesOf(picture, color)) {
    for (int y = 0; y < inked_plane.pixels.rows; ++y) {
      std::uint8_t* row = inked_plane.pixels.ptr(y);
      for (int x = 0; x < inked_plane.pixels.cols; ++x) {
        if (is_tinted(x * inked_plane.subsampling, y * inked_plane.subsampling))
          row[x] = (2 * row[x] + inked_plane.level) / 3;
      }
    }
  }
}

}  // namespace driftless
