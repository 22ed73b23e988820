#include "tracking/perception/segmentation/knocks/view_turner.h"

#include <opencv2/imgproc.hpp>

#include "calibration/opencv_views.h"
#include "tracking/perception/segmentation/relighter.h"

namespace driftless {
namespace {

// The lens is applied in the middle of squares of this side, and a ring of them around the picture.
constexpr int kNodeSpacing = 16;
constexpr int kLongestRun = 16;  // A run has one light.

cv::Mat SourcesOfNodes(const Camera& camera, const Eigen::Quaterniond& turned_from_calibrated) {
  const double max_radius = std::sqrt(camera.MaxRadiusSquared());
  const Eigen::Vector2d centre(camera.cx, camera.cy);
  cv::Mat_<cv::Vec2f> nodes(camera.size.height / kNodeSpacing + 3, camera.size.width / kNodeSpacing + 3);
  for (int row = 0; row < nodes.rows; ++row) {
    for (int column = 0; column < nodes.cols; ++column) {
      const Eigen::Vector2d pixel = (Eigen::Array2d(column, row) - 0.5) * kNodeSpacing - 0.5;
      const Eigen::Vector2d point = (turned_from_calibrated * camera.Unproject(pixel)).hnormalized();
      // Further out the lens model may fold back into the picture, so it is continued in a straight line.
      const double excess = std::max(point.norm() / max_radius, 1.0);
      const Eigen::Vector2d source = centre + excess * (camera.Project((point / excess).homogeneous()) - centre);
      nodes(row, column) = cv::Vec2d(source.x(), source.y());
    }
  }
  return nodes;
}

}  // namespace

ViewTurner::ViewTurner(const Camera& camera, ColorEncoding encoding, const Eigen::Quaterniond& turned_from_calibrated)
    : result_(camera.size, encoding) {
  const cv::Mat nodes = SourcesOfNodes(camera, turned_from_calibrated);
  luma_ = FindSources(nodes, camera.size, 1);
  chroma_ = FindSources(nodes, result_.view().planes[1].size, 2);
  for (const auto& [y, begin, end] : luma_.unseen) {
    const int depth = std::min({y + 1, camera.size.height - y, end, camera.size.width - begin});
    margin_px_ = std::max(margin_px_, depth + 2);
  }
}

ViewTurner::Sources ViewTurner::FindSources(const cv::Mat& nodes, ImageSize size, int subsampling) {
  const int spacing = kNodeSpacing / subsampling;
  cv::Mat scaled, enlarged;
  nodes.convertTo(scaled, -1, 1.0 / subsampling, 0.5 / subsampling - 0.5);
  cv::resize(scaled, enlarged, nodes.size() * spacing);
  const cv::Mat_<cv::Vec2f> pixels = enlarged({spacing, spacing, size.width, size.height});
  Sources sources;
  cv::convertMaps(pixels, {}, sources.whole, sources.fraction, CV_16SC2);
  const cv::Rect2f seen(-0.5F, -0.5F, size.width, size.height);
  for (int y = 0; y < size.height; ++y) {
    for (int x = 0; x < size.width; ++x) {
      if (seen.contains(pixels(y, x))) continue;
      const bool continues = x % kLongestRun > 0 && !seen.contains(pixels(y, x - 1));
      if (!continues) sources.unseen.push_back({y, x, x});
      ++sources.unseen.back().end;
    }
  }
  return sources;
}

FrameView ViewTurner::TurnBack(const FrameView& frame, const FrameView& stage) {
  result_.set_time(frame.time);
  const FrameView result = result_.view();
  for (int plane = 0; plane < 3; ++plane) {
    const Sources& sources = plane == 0 ? luma_ : chroma_;
    const cv::Mat pixels(sources.whole.size(), CV_8U, result_.plane(plane).data());
    cv::remap(AsMat(frame.planes[plane]), pixels, sources.whole, sources.fraction, cv::INTER_LINEAR,
              cv::BORDER_REPLICATE);
  }
  lighting_.Measure(result, stage, margin_px_);
  for (int plane = 0; plane < 3; ++plane) {
    const float by = plane == 0 ? 1 : 2;
    for (const auto& [y, begin, end] : (plane == 0 ? luma_ : chroma_).unseen) {
      const Relighter light(lighting_.At(by * (begin + end) / 2, by * y), plane, frame.encoding.black_level());
      std::uint8_t* row = &result_.plane(plane)[y * result.planes[plane].stride];
      for (int x = begin; x < end; ++x) row[x] = light.Apply(stage.planes[plane].row(y)[x]);
    }
  }
  return result;
}

}  // namespace driftless
