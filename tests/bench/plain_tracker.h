#pragma once

#include <opencv2/video/background_segm.hpp>

#include "calibration/camera.h"
#include "tracking/body/body.h"

namespace driftless {

cv::Mat ToBgr(const FrameView& frame);

// The yardstick: MOG2 and an exact distance transform on the whole frame, then 27 rendered candidates.
class PlainTracker {
 public:
  PlainTracker(const Camera& camera, const Body& body, const cv::Mat& background_bgr);

  // The best centre within a step of the guess.
  Eigen::Vector3d Track(const cv::Mat& bgr, const PosedBody& posed, const Placement& guess);

 private:
  double Cost(const std::vector<Eigen::Vector3d>& vertices, const Placement& placement) const;

  Camera camera_;
  const Body& body_;
  cv::Ptr<cv::BackgroundSubtractorMOG2> subtractor_ = cv::createBackgroundSubtractorMOG2();
  cv::Mat mask_, not_outline_, distances_;
};

}  // namespace driftless
