#pragma once

#include "motion/feet/limb_points.h"

namespace driftless {

// How a foot stands during one step of time.
struct Footing {
  double rest = 0;                                 // From 0 in swing or a slide, to 1 when planted.
  Eigen::Vector3d slip = Eigen::Vector3d::Zero();  // The velocity of the point that it would rest on.
};

struct Velocities {
  LimbPoints exact;   // Over one step.
  LimbPoints prompt;  // Smoothed just enough for the suit's noise.
  LimbPoints steady;  // Smoothed enough for the root's jitter too.
};

// An apparent speed of `drift_m_per_s` may still be an error of the root.
Footing JudgeFooting(const Velocities& side, const Velocities& other_side, double drift_m_per_s);

// How far a foot has lately crept while it seemed to rest. An error of the root is bounded, so a foot that keeps going
// is sliding, however slowly.
class Creep {
 public:
  void Add(const Footing& footing, double step_s);
  const Eigen::Vector3d& distance() const { return distance_; }

 private:
  Eigen::Vector3d distance_ = Eigen::Vector3d::Zero();
};

// What is left of a foot's rest after creeping that far: from 1 to 0.
double Traction(double creep_m);

// The least time in which a foot comes to full rest, so that it is never caught with a jerk.
inline constexpr double kEaseS = 0.08;

// The time constant with which a correction of the ankle fades: short in swing, long at rest.
double FadeTimeS(double rest);

// Whether a foot is a contact now, given whether it was one. The gap between the two thresholds prevents flicker.
inline bool IsPlanted(double rest, bool was_planted) { return rest > (was_planted ? 0.3 : 0.7); }

}  // namespace driftless
