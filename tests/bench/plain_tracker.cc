#include "tests/bench/plain_tracker.h"

#include <limits>
#include <opencv2/imgproc.hpp>

#include "tests/tracking/stage.h"

namespace driftless {
namespace {

constexpr double kStepM = 0.02;
constexpr double kLearningRate = 1e-4;

}  // namespace

cv::Mat ToBgr(const FrameView& frame) {
  const Frame packed(frame);
  std::vector<std::uint8_t> bytes;
  for (int plane = 0; plane < 3; ++plane)
    bytes.insert(bytes.end(), packed.plane(plane).begin(), packed.plane(plane).end());
  cv::Mat bgr;
  cv::cvtColor(cv::Mat(frame.size().height * 3 / 2, frame.size().width, CV_8U, bytes.data()), bgr,
               cv::COLOR_YUV2BGR_I420);
  return bgr;
}

PlainTracker::PlainTracker(const Camera& camera, const Body& body, const cv::Mat& background_bgr)
    : camera_(camera), body_(body) {
  subtractor_->apply(background_bgr, mask_, 1);
}

Eigen::Vector3d PlainTracker::Track(const cv::Mat& bgr, const PosedBody& posed, const Placement& guess) {
  subtractor_->apply(bgr, mask_, kLearningRate);
  cv::morphologyEx(mask_ == 255, not_outline_, cv::MORPH_GRADIENT, cv::Mat());
  cv::bitwise_not(not_outline_, not_outline_);
  cv::distanceTransform(not_outline_, distances_, cv::DIST_L2, cv::DIST_MASK_PRECISE);

  const std::vector<Eigen::Vector3d> vertices = SkinnedVertices(body_, posed);
  Eigen::Vector3d best = guess.centre;
  double least = std::numeric_limits<double>::infinity();
  for (int index = 0; index < 27; ++index) {
    const Eigen::Vector3i step(index % 3 - 1, index / 3 % 3 - 1, index / 9 - 1);
    const Placement candidate{guess.centre + kStepM * step.cast<double>(), guess.heading_rad};
    if (const double cost = Cost(vertices, candidate); cost < least)
      std::tie(least, best) = std::pair(cost, candidate.centre);
  }
  return best;
}

double PlainTracker::Cost(const std::vector<Eigen::Vector3d>& vertices, const Placement& placement) const {
  const Rigid3d camera_from_body = camera_.camera_from_stage * placement.StageFromBody();
  std::vector<cv::Point> pixels;
  for (const Eigen::Vector3d& vertex : vertices) {
    const Eigen::Vector2d pixel = camera_.Project(camera_from_body * vertex);
    pixels.emplace_back(cvRound(pixel.x()), cvRound(pixel.y()));
  }
  const cv::Rect box = cv::boundingRect(pixels) & cv::Rect({}, distances_.size());
  cv::Mat silhouette = cv::Mat::zeros(box.size(), CV_8U);
  for (const auto& [a, b, c] : body_.triangles()) {
    const std::array corners = {pixels[a] - box.tl(), pixels[b] - box.tl(), pixels[c] - box.tl()};
    if ((corners[1] - corners[0]).cross(corners[2] - corners[0]) < 0)
      cv::fillConvexPoly(silhouette, corners.data(), 3, 255);
  }
  cv::Mat inner;
  cv::erode(silhouette, inner, cv::Mat());
  return cv::mean(distances_(box), silhouette - inner)[0];
}

}  // namespace driftless
