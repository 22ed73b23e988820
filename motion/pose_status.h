#pragma once

#include <Eigen/Core>
#include <string_view>

namespace driftless {

// What rests on something, at any level. A foot that slides does not rest.
struct Contacts {
  bool left_foot = false, right_foot = false;
  bool left_hand = false, right_hand = false;

  bool operator==(const Contacts&) const = default;
};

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

std::string_view StateName(TrackingState state);

// The radius of the sphere about the mean that holds 95 % of a Gaussian. Good to 1.5 % for any shape.
double Radius95(const Eigen::Matrix3d& covariance);

}  // namespace driftless
