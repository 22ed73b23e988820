#pragma once

#include <optional>

#include "motion/pose_status.h"
#include "tracking/fusion/centre_filter.h"
#include "tracking/fusion/heading_filter.h"
#include "tracking/fusion/unseen_drift.h"

namespace driftless {

// A sample's place on the stage. Its status has no contacts yet.
struct Placed {
  Placement placement;
  PoseStatus status;
  double scale = 0;  // The share by which the actor is larger than the body.
};

// Takes suit samples and fixes, and places every sample from the past alone. Without fixes it follows the suit, and
// when they resume it glides to them.
class RootFilter {
 public:
  explicit RootFilter(const FusionOptions& options) : options_(options), centre_(options), witness_(options) {}

  // Times must increase.
  void AddSample(const SuitSample& sample);
  // Needs a sample. The fix may be some tens of milliseconds older than the newest one.
  void AddFix(const Fix& fix);

  // Fixes come this long after their samples, so that going without one for this long says nothing.
  void ExpectFixesLate(Duration lateness) { lateness_ = lateness; }
  // Replaces a filter that has had the same samples and fewer fixes, but one at least, and goes on with its glide.
  void TakeOverFrom(const RootFilter& shown);

  // Where a frame will show the body, for a time near the newest sample's. Nullopt before the first fix.
  std::optional<Prediction> Predict(VideoTime time) const;
  // Of the newest sample.
  Placed Place() const;
  double ScaleSigma() const { return std::sqrt(centre_.covariance(CentreFilter::kScale, CentreFilter::kScale)); }

 private:
  Eigen::Vector4d PositionAndHeading() const;
  void GlideFrom(const Eigen::Vector4d& position_and_heading);
  void Glide(double dt_s);

  FusionOptions options_;
  std::optional<SuitSample> newest_;
  std::optional<VideoTime> first_fix_, last_fix_;
  double agreement_ = 0;
  bool is_tentative_ = false;
  CentreFilter centre_;
  CentreFilter witness_;  // The same, without resting supports.
  HeadingFilter heading_{0};
  Reliance reliance_;
  UnseenDrift drift_;
  double unseen_legwork_m_ = 0;
  double lagging_vertical_velocity_ = 0;
  Eigen::Vector3d slide_ = Eigen::Vector3d::Zero();  // As the witness has it.
  // What the output still lacks of a leap in the position and heading, and how fast that changes.
  Eigen::Vector4d lag_ = Eigen::Vector4d::Zero(), lag_rate_ = Eigen::Vector4d::Zero();
  Duration lateness_{};
  VideoTime recovery_end_ = VideoTime::min();
};

}  // namespace driftless
