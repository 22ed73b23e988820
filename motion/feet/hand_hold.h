#pragma once

#include "motion/feet/limb_points.h"

namespace driftless {

// Tells from the past whether a hand bears on something. To be still is not enough: it must be on the floor, or have
// stayed put while the shoulder moved.
class HandHold {
 public:
  // The velocities are smoothed.
  void Add(const LimbPoints& positions, const LimbPoints& velocities, double step_s);

  bool bears() const { return on_floor_ || holds_; }
  // In hindsight, a hold began when the hand arrived.
  double held_s() const { return holds_ ? still_s_ : 0; }

 private:
  LimbPoints at_arrival_ = LimbPoints::Zero();
  double still_s_ = 0;
  bool on_floor_ = false, holds_ = false;
};

}  // namespace driftless
