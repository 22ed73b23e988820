// The same pixels as a cv::Mat or a PlaneView.
#pragma once

#include <opencv2/core/mat.hpp>

#include "base/frame_view.h"

namespace driftless {

// For reading only.
inline cv::Mat AsMat(const PlaneView& plane) {
  return {plane.size.height, plane.size.width, CV_8U, const_cast<std::uint8_t*>(plane.data),
          static_cast<std::size_t>(plane.stride)};
}

inline PlaneView AsPlane(const cv::Mat& grey) {
  return {grey.data, static_cast<std::ptrdiff_t>(grey.step[0]), {grey.cols, grey.rows}};
}

}  // namespace driftless
