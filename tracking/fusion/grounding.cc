#include "tracking/fusion/grounding.h"

#include <algorithm>
#include <cmath>

namespace driftless {
namespace {

// A support that is this far above the lowest point, or moves this fast, is probably not the one that rests.
constexpr double kLowM = 0.04;
constexpr double kRestingSpeed = 0.12;
// Beside 1 for a foot that is lowest and still.
constexpr double kRaisedFoot = 0.15;
constexpr double kRaisedHand = 0.02;
constexpr double kNoSupport = 0.15;
constexpr double kAboveFloor = 0.2;
// However vague the height becomes out of view, an actor on a platform stays on it.
constexpr double kWidestFloorM = 0.05;
// A sole may hover, on a raised heel or a cable, more easily than it can sink. This is the weight of a hovering one.
constexpr double kHoverShare = 0.2;

// Flight is certain from the second of each pair on.
constexpr std::array kFlightClearanceM = {0.02, 0.05};
constexpr std::array kFlightFall = {5.0, 8.0};  // Metres a second squared.

double Ramp(double value, const std::array<double, 2>& ends) {
  return std::clamp((value - ends[0]) / (ends[1] - ends[0]), 0.0, 1.0);
}

}  // namespace

Reliance JudgeGrounding(const CentreFilter& witness, const SuitSample& sample, double heading_rad,
                        double vertical_acceleration, const Cues& cues) {
  Reliance reliance;
  if (sample.is_held) return reliance;
  const double speed_variance =
      kRestingSpeed * kRestingSpeed + witness.covariance.diagonal().segment<3>(CentreFilter::kVelocity).sum();
  double total = 0, stillness = 0;
  for (int support = 0; support < kSupportCount; ++support) {
    const Eigen::Vector3d velocity = HeadingRotation(heading_rad) * -sample.support_velocities[support];
    const double lowness = std::exp(-std::pow((sample.supports[support].y() + sample.drop_m) / kLowM, 2));
    const double miss = (witness.velocity() - velocity).squaredNorm() / speed_variance;
    const double weight =
        std::lerp(support < kFootSupportCount ? kRaisedFoot : kRaisedHand, 1.0, lowness) / std::pow(1 + miss, 2);
    total += weight;
    reliance.velocity_if_resting += weight * velocity;
    stillness =
        std::max(stillness, lowness / (1 + std::pow(witness.velocity().y() - velocity.y(), 2) / speed_variance));
  }
  reliance.velocity_if_resting /= total;
  reliance.rest = total / (total + kNoSupport);

  const Gaussian<1> clearance = witness.Clearance(sample);
  if (cues.free_fall)
    reliance.flight = Ramp(clearance.mean[0], kFlightClearanceM) * Ramp(-vertical_acceleration, kFlightFall);
  // Nothing is under the floor, so only a clearance above it can mean something else.
  const double variance = std::min(clearance.covariance(0), kWidestFloorM * kWidestFloorM);
  const double on_floor = std::exp(-std::pow(std::max(clearance.mean[0], 0.0), 2) / variance / 2);
  reliance.floor = (1 + kAboveFloor) * on_floor / (on_floor + kAboveFloor) *
                   (clearance.mean[0] < 0 ? std::max(stillness, 0.3) : kHoverShare * stillness);
  reliance.rest *= cues.contacts ? 1 - reliance.flight : 0;
  return reliance;
}

}  // namespace driftless
