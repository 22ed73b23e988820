#pragma once

#include <opencv2/core/mat.hpp>

#include "calibration/camera.h"
#include "tracking/perception/segmentation/lighting.h"

namespace driftless {

// Makes, from the frames of a camera that has turned, those it would have taken as calibrated.
class ViewTurner {
 public:
  ViewTurner(const Camera& camera, ColorEncoding encoding, const Eigen::Quaterniond& turned_from_calibrated);

  // What the camera no longer sees is taken from `stage`, and lit as the frame is. Valid until the next call.
  FrameView TurnBack(const FrameView& frame, const FrameView& stage);

 private:
  struct Run {
    int y, begin, end;
  };
  // Where each pixel of a plane comes from.
  struct Sources {
    cv::Mat whole, fraction;
    std::vector<Run> unseen;
  };

  static Sources FindSources(const cv::Mat& nodes, ImageSize size, int subsampling);

  Frame result_;
  Sources luma_, chroma_;
  int margin_px_ = 0;  // Holds all that is unseen.
  Lighting lighting_;
};

}  // namespace driftless
