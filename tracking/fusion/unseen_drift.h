#pragma once

#include "tracking/fusion/suit_sample.h"

namespace driftless {

// The filters take the suit's slip to average out. But a suit that loses a part of every jump or glide loses it in the
// same direction, so out of view its error grows in step with what the legs do. The picture tells by what share.
class UnseenDrift {
 public:
  // How far the feet move about the centre in this sample's step, which the suit knows even if its root stays put.
  static double LegworkM(const SuitSample& sample);

  // For each sample that the picture vouches for, in turn, with where the centre then was.
  void Watch(const SuitSample& sample, const Eigen::Vector3d& centre, double heading_rad);
  // To be added to the root's, after so much legwork out of view.
  Eigen::Matrix3d Covariance(double legwork_m) const;

 private:
  VideoTime watched_ = VideoTime::min();
  Eigen::Vector3d centre_ = Eigen::Vector3d::Zero(), lasting_slip_ = Eigen::Vector3d::Zero();
  double level_drift_m_ = 0, vertical_drift_m_ = 0, legwork_m_ = 0;  // In view.
};

}  // namespace driftless
