#include "motion/feet/footing.h"

#include <algorithm>
#include <cmath>

#include "base/numeric.h"

namespace driftless {
namespace {

using Eigen::Vector3d;

// The ankle of a flat foot moves about this fast against the sole, from soft tissue and the sensor's wobble.
constexpr double kWobbleMPerS = 0.12;
// Misplaced sensors and wrong bone lengths misjudge a leg's own motion by this share.
constexpr double kLegErrorShare = 0.1;
// The root's error moves both feet alike, so this much more speed than the other foot's is real.
constexpr double kShuffleMPerS = 0.06;
// The root errs mostly in depth, so a foot that rises this fast is leaving.
constexpr double kLiftMPerS = 0.2;
constexpr double kCreepMemoryS = 1;
constexpr double kCreepResetS = 0.05;
constexpr double kMostCreepM = 0.06;
constexpr double kSwingFadeS = 0.1;
constexpr double kRestFadeS = 3;

// 1 up to `limit`, and smoothly down to 0 at twice that.
double Within(double value, double limit) { return 1 - Smoothstep(1, 2, value / limit); }

// The point that a foot rests on, as weights of its ankle, heel and toe: the ankle while the foot hardly turns, and
// else the slowest point of the sole.
Vector3d Anchor(const LimbPoints& velocities) {
  const Vector3d heel = velocities.col(kHeelPoint);
  const Vector3d along = velocities.col(kToePoint) - heel;
  const double toe_share = std::clamp(-heel.dot(along) / (along.squaredNorm() + 1e-12), 0.0, 1.0);
  const double flat = Within((heel + toe_share * along - velocities.col(kAnklePoint)).norm(), kWobbleMPerS);
  return {flat, (1 - flat) * (1 - toe_share), (1 - flat) * toe_share};
}

Vector3d VelocityOf(const Vector3d& anchor, const LimbPoints& velocities) { return velocities.leftCols<3>() * anchor; }

}  // namespace

Footing JudgeFooting(const Velocities& side, const Velocities& other_side, double drift_m_per_s) {
  const Vector3d anchor = Anchor(side.prompt);
  const Vector3d prompt = VelocityOf(anchor, side.prompt);
  // Over a resting foot these two speeds are one. A swing raises only the second, and a slide only the first.
  const Vector3d hip = side.prompt.col(kHipPoint);
  const double leg_error = kLegErrorShare * std::min(hip.norm(), (hip - side.prompt.col(kAnklePoint)).norm());
  const double still = Within(VelocityOf(Anchor(side.steady), side.steady).norm(), drift_m_per_s + leg_error);
  const double keeps_up = Within(prompt.norm() - VelocityOf(Anchor(other_side.prompt), other_side.prompt).norm(),
                                 kShuffleMPerS + leg_error);
  const double stays_down = Within(prompt.y(), kLiftMPerS);
  return {still * keeps_up * stays_down, VelocityOf(anchor, side.exact)};
}

void Creep::Add(const Footing& footing, double step_s) {
  distance_ += footing.rest * step_s * footing.slip;
  distance_ *= std::exp(-step_s * (1 / kCreepMemoryS + std::pow(1 - footing.rest, 2) / kCreepResetS));
}

double FadeTimeS(double rest) { return 1 / std::lerp(1 / kSwingFadeS, 1 / kRestFadeS, rest); }

double Traction(double creep_m) { return Within(creep_m, kMostCreepM); }

}  // namespace driftless
