#pragma once

#include <opencv2/core/mat.hpp>
#include <vector>

#include "calibration/board/aruco.h"

namespace driftless {

// One way to look for markers. Private to this folder.
struct Look {
  bool inverted = false;
  bool mirrored = false;
  double magnification = 1;  // Of the picture at its working size, which is at most 2048 pixels a side.

  bool operator==(const Look&) const = default;
};

// Every print and handedness, at each of the magnifications in turn.
std::vector<Look> LooksAt(std::initializer_list<double> magnifications);

// A picture with a look's inversion and mirror undone.
class RightedPicture {
 public:
  RightedPicture(const PlaneView& picture, const Look& look);

  PlaneView plane() const;
  // In the pixels of plane().
  std::vector<Marker> Detect(const MarkerDictionary& dictionary) const;

 private:
  cv::Mat whole_;
  cv::Mat scaled_;
};

}  // namespace driftless
