#pragma once

#include "base/time.h"
#include "motion/skeleton.h"

namespace driftless {

// A pose as the suit gave it, but for the leaps in heading and place that its recalibrations made.
struct ReportedPose {
  VideoTime time;
  double dt_s = 0;            // Since the pose before, by the suit's clock, or 0 for the first.
  bool begins_epoch = false;  // The suit has been calibrated anew since then.
  Pose pose;
  // The suit is frozen or garbled, and this is its last good pose: it says nothing of what the actor does now.
  bool is_held = false;
  bool doubts_heading = false;  // The suit is back after that, or after a silence, and may have been turned meanwhile.
};

}  // namespace driftless
