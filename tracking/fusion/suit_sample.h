#pragma once

#include "tracking/body/body.h"
#include "tracking/body/reported_pose.h"

namespace driftless {

// What the suit says of one moment, in its own axes.
struct SuitSample {
  VideoTime time;
  double dt_s = 0;  // Since the sample before, or 0 for the first.
  bool begins_epoch = false;
  bool knows_velocity = true;
  bool is_held = false, doubts_heading = false;  // As in a ReportedPose.
  bool follows_hold = false;                     // Its step makes up for all that the suit has missed.
  Eigen::Vector3d centre_in_suit = Eigen::Vector3d::Zero();
  Eigen::Vector3d velocity = Eigen::Vector3d::Zero();  // Of the centre of mass, as the suit believes.
  double drop_m = 0;                                   // From the centre down to the body's lowest point.
  Supports supports{};                                 // From the centre,
  Supports support_velocities{};                       // and relative to it.

  bool shows_motion() const { return dt_s > 0 && !begins_epoch && !is_held && !follows_hold; }
};

// Makes samples from poses in turn. Both poses of a step are posed anew, so that a change of the corrections is no
// motion.
class SuitSampler {
 public:
  SuitSample Sample(const Body& body, const Corrections& corrections, const ReportedPose& reported);
  const PosedBody& posed() const { return posed_; }

 private:
  PosedBody posed_, before_;
  Pose last_reported_;
  bool was_held_ = false;
};

}  // namespace driftless
