#pragma once

#include <array>
#include <cstdint>

#include "simulation/actor.h"
#include "simulation/curve.h"
#include "simulation/floor_path.h"
#include "simulation/simulate.h"

namespace driftless::simulation {

struct FootCurves {
  Curve<Place> place;  // Under the ankle of the flat foot.
  Curve<double> lift_m;
  Curve<double> pitch;  // Positive raises the heel about the ball; negative raises the toes about the heel.
};

// How the actor gets around the stage.
struct Footwork {
  Curve<Place> hips;
  Curve<double> rise_m;  // Of the hips, from their height when standing at ease.
  Curve<double> lean;    // Forwards.
  Curve<double> arm_swing;
  std::array<FootCurves, 2> feet;
};

// Walks, jumps and slides one after another, each from a stand to a stand, for at least `duration_s`.
Footwork PlanFootwork(const Actor& actor, SimulatedMotion motion, double duration_s, std::uint32_t seed);

}  // namespace driftless::simulation
