#pragma once

#include "tracking/body/body.h"
#include "tracking/body/reported_pose.h"
#include "tracking/cues.h"

namespace driftless {

// What the suit says of one moment, in its own axes.
struct SuitSample {
  static constexpr double kShortestStepS = 1e-3;

  VideoTime time;
  double dt_s = kShortestStepS;  // Since the sample before.
  bool begins_epoch = false;
  bool is_held = false, doubts_heading = false;  // As in a ReportedPose.
  bool follows_gap = false;                      // It is the first, or its step makes up for all that the suit missed.
  std::optional<Eigen::Vector3d> velocity;       // Of the centre of mass.
  double drop_m = 0;                             // From the centre down to the body's lowest point,
  double drop_rate = 0;                          // and how fast that grows.
  double legwork_m = 0;  // How far the feet moved about the centre, which the suit knows even if its root stays put.

  bool shows_motion() const { return !begins_epoch && !is_held && !follows_gap; }
};

// Makes samples from poses in turn. The velocity is that of the suit's root. Where a sender holds the root still or has
// moved it, it is reckoned from the lowest foot or hand.
class SuitSampler {
 public:
  explicit SuitSampler(const Cues& cues) : cues_(cues) {}

  SuitSample Sample(const Body& body, const Corrections& corrections, const ReportedPose& reported);
  const PosedBody& posed() const { return posed_; }

 private:
  Eigen::Vector3d RestingStep() const;

  Cues cues_;
  PosedBody posed_, before_;
  Pose last_reported_;
  bool was_held_ = true;
  double root_still_s_ = 0;
};

}  // namespace driftless
