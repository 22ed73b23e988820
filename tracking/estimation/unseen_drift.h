#pragma once

#include "tracking/estimation/unknowns.h"

namespace driftless {

// The terms take the suit's slip to average out. But a suit that loses a part of every jump or glide loses it in the
// same direction, so out of view its error grows in step with what the legs do. The picture tells by what share.
class UnseenDrift {
 public:
  // For each moment that the picture vouches for, in turn.
  void Watch(const Moment& moment);
  // To be added to the root's, after so much legwork out of view.
  Eigen::Matrix3d Covariance(double legwork_m) const;

 private:
  Eigen::Vector3d lasting_slip_ = Eigen::Vector3d::Zero();
  double level_drift_m_ = 0, vertical_drift_m_ = 0, legwork_m_ = 0;  // In view.
};

}  // namespace driftless
