#pragma once

// What passes between the tracker's two halves.

#include <algorithm>
#include <span>

#include "motion/time.h"
#include "tracking/chamfer/outline_fitter.h"

namespace driftless {

// Where one frame shows the actor.
struct Fix {
  VideoTime time;
  Fit fit;
  bool is_fresh_start = false;   // Found by searching the whole picture: what was believed before does not hold.
  bool is_other_person = false;  // The fixes since the fresh start before this one followed someone else.
};

// With no fix for this long, the actor is out of view.
inline constexpr Duration kLostAfter = std::chrono::milliseconds(150);
// Headings further apart than this are different answers, not one answer and its error.
inline constexpr double kOtherHeadingRad = std::numbers::pi / 4;
// Unseen for this long, a suit may have drifted further than a fit can turn it.
inline constexpr Duration kHeadingForgottenAfter = std::chrono::seconds(20);

// Whether a fix, of a list in order of time, came shortly before `time`.
inline bool WasJustSeen(std::span<const Fix> fixes, VideoTime time) {
  const auto after = std::ranges::upper_bound(fixes, time, {}, &Fix::time);
  return after != fixes.begin() && time - std::prev(after)->time < kLostAfter;
}

struct Prediction {
  Placement placement;
  Eigen::Matrix3d covariance;  // Of the centre.
};

}  // namespace driftless
