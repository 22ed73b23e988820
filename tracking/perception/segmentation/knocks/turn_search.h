#pragma once

#include "tracking/perception/segmentation/knocks/landmarks.h"

namespace driftless {

// Finds a turn of the camera of up to about 12 degrees with no guess, in a reduced picture.
class TurnSearch {
 public:
  // `luma` shows the stage as calibrated.
  TurnSearch(const Camera& camera, const PlaneView& luma);

  // The likeliest turned_from_calibrated, right to a pixel or so if any is.
  Eigen::Quaterniond Find(const PlaneView& luma) const;

 private:
  Landmarks landmarks_;
};

}  // namespace driftless
