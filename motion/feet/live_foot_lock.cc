#include "motion/feet/live_foot_lock.h"

#include <algorithm>
#include <cmath>

namespace driftless {
namespace {

constexpr double kLongestStepS = 0.25;
constexpr double kPromptS = 0.04;
constexpr double kSteadyS = 0.15;
constexpr double kLiveDriftMPerS = 0.25;  // A live root moves with every fix.

// How much of the way an exponential approach goes in one step.
double Share(double step_s, double time_constant_s) { return -std::expm1(-step_s / time_constant_s); }

}  // namespace

LiveFootLock::LiveFootLock(const SuitRecording& suit, FootLocking locking)
    : skeleton_(suit.clip.skeleton()),
      locking_(locking),
      finder_(suit),
      legs_(BothLegs(suit)),
      stage_from_joint_(skeleton_.joints.size()) {}

Contacts LiveFootLock::Apply(Pose& on_stage, double step_s) {
  ComputeWorldPoses(skeleton_, on_stage, stage_from_joint_);
  const BothSides<LimbPoints> positions = finder_.Find(stage_from_joint_);
  if (!positions_ || step_s > kLongestStepS) {
    sides_ = {};
  } else if (step_s > 0) {
    Advance(positions, step_s);
  }
  positions_ = positions;
  if (locking_ == FootLocking::kOn) {
    for (const int side : {0, 1}) legs_[side].MoveAnkle(sides_[side].shift, stage_from_joint_, on_stage);
  }
  return {sides_[0].planted, sides_[1].planted, sides_[0].hand.bears(), sides_[1].hand.bears()};
}

void LiveFootLock::Advance(const BothSides<LimbPoints>& positions, double step_s) {
  for (const int index : {0, 1}) {
    Side& side = sides_[index];
    const LimbPoints exact = (positions[index] - (*positions_)[index]) / step_s;
    if (!side.velocities) side.velocities = {exact, exact, exact};
    side.velocities->exact = exact;
    side.velocities->prompt += Share(step_s, kPromptS) * (exact - side.velocities->prompt);
    // A landing must be seen at once, but a planted foot must sit out the root's jitter.
    side.velocities->steady +=
        Share(step_s, std::lerp(kPromptS, kSteadyS, side.rest)) * (exact - side.velocities->steady);
  }
  for (const int index : {0, 1}) {
    Side& side = sides_[index];
    const Footing footing = JudgeFooting(*side.velocities, *sides_[1 - index].velocities, kLiveDriftMPerS);
    side.creep.Add(footing, step_s);
    side.rest = std::min(footing.rest * Traction(side.creep.distance().norm()), side.rest + step_s / kEaseS);
    side.shift -= side.rest * step_s * footing.slip;
    side.shift *= std::exp(-step_s / FadeTimeS(side.rest));
    side.planted = IsPlanted(side.rest, side.planted);
    side.hand.Add(positions[index], side.velocities->prompt, step_s);
  }
}

}  // namespace driftless
