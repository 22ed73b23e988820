#include "motion/feet/hand_hold.h"

namespace driftless {
namespace {

constexpr double kOnFloorMPerS = 0.6;  // A wrist rocks over a palm that takes the body's weight.
constexpr double kOnFloorM = 0.17;
constexpr double kMostWanderM = 0.08;
// An arm that swings back in a walk leaves its hand still too, but for less time.
constexpr double kLeastHoldS = 0.4;
constexpr double kLeastShoulderTravelM = 0.1;
constexpr double kLeastTravelRatio = 3;

}  // namespace

void HandHold::Add(const LimbPoints& positions, const LimbPoints& velocities, double step_s) {
  const double wander_m = (positions - at_arrival_).col(kWristPoint).norm();
  const double travel_m = (positions - at_arrival_).col(kShoulderPoint).norm();
  still_s_ += step_s;
  if (wander_m > kMostWanderM) {
    at_arrival_ = positions;
    still_s_ = 0;
    holds_ = false;
  }
  holds_ |= still_s_ > kLeastHoldS && travel_m > kLeastShoulderTravelM && travel_m > kLeastTravelRatio * wander_m;
  on_floor_ = positions(1, kWristPoint) < kOnFloorM && velocities.col(kWristPoint).norm() < kOnFloorMPerS;
}

}  // namespace driftless
