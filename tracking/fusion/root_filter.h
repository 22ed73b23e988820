#pragma once

#include <optional>

#include "tracking/fusion/centre_filter.h"
#include "tracking/fusion/heading_filter.h"

namespace driftless {

// Where the suit believes its centre of mass to be.
struct SuitSample {
  VideoTime time;
  Eigen::Vector3d centre_in_suit;
  double drop_m = 0;  // From there down to the body's lowest point.
};

// The suit's velocity between two samples, in the stage frame.
Eigen::Vector3d SuitVelocity(const SuitSample& before, const SuitSample& after, double heading_rad);

// The tracker's fast half: takes suit samples and fixes, and places every sample from the past alone. Without fixes it
// follows the suit. It has no clock or thread of its own.
class RootFilter {
 public:
  // Times must increase.
  void AddSample(const SuitSample& sample);
  // Needs a sample. The fix may be some tens of milliseconds older than the newest one.
  void AddFix(const Fix& fix);

  // For a time near the newest sample's. Nullopt before the first fix.
  std::optional<Prediction> Predict(VideoTime time) const;

 private:
  std::optional<SuitSample> newest_;
  std::optional<VideoTime> last_fix_;
  CentreFilter centre_;
  HeadingFilter heading_{0};
  double recent_slip_squared_ = 0;
};

}  // namespace driftless
