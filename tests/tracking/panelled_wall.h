// A wall with detail all over it, for a camera to follow.

#pragma once

#include <opencv2/imgproc.hpp>

namespace driftless {

struct Panels {
  int count;
  int contrast;  // The most by which a panel's grey differs from the wall's.
  double blur_px;
};

inline cv::Mat PanelledWall(cv::Size size, const Panels& panels, int seed) {
  constexpr int kGrey = 130;
  cv::Mat wall(size, CV_8U, cv::Scalar(kGrey));
  cv::RNG random(seed);
  for (int panel = 0; panel < panels.count; ++panel) {
    const cv::Point corner{random.uniform(0, wall.cols), random.uniform(0, wall.rows)};
    cv::rectangle(wall, {corner, cv::Size{random.uniform(10, 60), random.uniform(10, 60)}},
                  random.uniform(kGrey - panels.contrast, kGrey + panels.contrast), cv::FILLED);
  }
  cv::GaussianBlur(wall, wall, {}, panels.blur_px);
  return wall;
}

}  // namespace driftless
