#include "calibration/detection/look.h"

#include <algorithm>
#include <opencv2/imgproc.hpp>

#include "calibration/opencv_views.h"

namespace driftless {

std::vector<Look> LooksAt(std::initializer_list<double> magnifications) {
  std::vector<Look> looks;
  for (const double magnification : magnifications) {
    for (const bool mirrored : {false, true}) {
      for (const bool inverted : {false, true}) looks.push_back({inverted, mirrored, magnification});
    }
  }
  return looks;
}

RightedPicture::RightedPicture(const PlaneView& picture, const Look& look) : whole_(AsMat(picture).clone()) {
  constexpr double kWorkingSide = 2048;
  if (look.inverted) cv::bitwise_not(whole_, whole_);
  if (look.mirrored) cv::flip(whole_, whole_, 1);
  const double scale = look.magnification * std::min(1.0, kWorkingSide / std::max(whole_.cols, whole_.rows));
  const cv::Size size(cvCeil(scale * whole_.cols), cvCeil(scale * whole_.rows));
  cv::resize(whole_, scaled_, size, 0, 0, scale < 1 ? cv::INTER_AREA : cv::INTER_CUBIC);
  if (look.magnification <= 1) return;
  // The bits of a distant marker are about a pixel wide, and have run together.
  cv::Mat soft;
  cv::GaussianBlur(scaled_, soft, {}, look.magnification);
  cv::addWeighted(scaled_, 3, soft, -2, 0, scaled_);
}

PlaneView RightedPicture::plane() const { return AsPlane(whole_); }

std::vector<Marker> RightedPicture::Detect(const MarkerDictionary& dictionary) const {
  std::vector<Marker> markers = dictionary.Detect(AsPlane(scaled_));
  for (Marker& marker : markers) {
    for (auto& [x, y] : marker.corners_px) {
      x = (x + 0.5) * whole_.cols / scaled_.cols - 0.5;
      y = (y + 0.5) * whole_.rows / scaled_.rows - 0.5;
    }
  }
  return markers;
}

}  // namespace driftless
