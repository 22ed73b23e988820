#pragma once

#include <deque>

#include "motion/rig/grip.h"
#include "server/live/live_placer.h"

namespace driftless {

struct PlacedPose {
  PoseTiming timing;
  Eigen::Vector3d centre;  // Of mass. Meaningless while searching.
  ActorPose actor;
  Rigid3d suit_from_hips;
  Pose added_joints;        // Those after the tracked ones, which `actor` lacks for now.
  std::vector<Grip> grips;  // Of its props, which are still where the suit had them.
};

// Smooths the path of the centre of mass with a Gaussian, and holds each pose back until its look-ahead has come.
class PoseSmoother {
 public:
  PoseSmoother(double sigma_s, Duration look_ahead) : sigma_s_(sigma_s), look_ahead_(look_ahead) {}

  void Add(PlacedPose pose);
  // Moves those of the poses that are still held back, unless they glide or were not tracked.
  void Revise(std::span<const PathPoint> path);
  // The oldest pose, if it is due. With no look-ahead, that is the one just added.
  std::optional<PlacedPose> Take();
  // The same, if there is any: no more will come for now.
  std::optional<PlacedPose> TakeEarly();

 private:
  double sigma_s_;
  Duration look_ahead_;
  std::deque<PlacedPose> waiting_;
  std::deque<PathPoint> path_;
};

}  // namespace driftless
