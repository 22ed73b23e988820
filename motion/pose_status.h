#pragma once

#include <Eigen/Core>

#include "motion/contacts.h"

namespace driftless {

enum class TrackingState {
  kSearching,   // The actor has not been found yet, and the root is the suit's own.
  kTracking,    // A frame has just shown the actor.
  kCoasting,    // Out of view: the root follows the suit.
  kRecovering,  // Found again, and the root is still on its way there.
};

// What goes with every pose.
struct PoseStatus {
  TrackingState state = TrackingState::kSearching;
  Eigen::Matrix3d covariance =
      Eigen::Matrix3d::Zero();  // Of the root, in the stage frame. Meaningless while searching.
  double agreement = 0;         // Of the outline in the latest frame, while tracking.
  Contacts contacts;
};

}  // namespace driftless
