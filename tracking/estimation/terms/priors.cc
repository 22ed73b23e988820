#include "tracking/estimation/terms/priors.h"

#include <algorithm>

namespace driftless {
namespace {

constexpr double kFixedSigma = 1e-7;
constexpr double kPinnedHeightM = 0.001;  // The tape's own error is the scale's.

}  // namespace

void AddStart(MomentBlock moment, double roughness, Equations& equations) {
  constexpr double kAnywhereM = 30, kAnySpeed = 1, kAnySlip = 0.3;
  for (int axis = 0; axis < 3; ++axis) {
    const int centre = moment.slot + MomentAt::kCentre + axis;
    equations.AddPrior(centre, equations.values[centre], kAnywhereM);
    equations.AddPrior(moment.slot + MomentAt::kVelocity + axis, 0, kAnySpeed);
    equations.AddPrior(moment.slot + MomentAt::kSlip + axis, 0, kAnySlip);
  }
  const int heading = moment.slot + MomentAt::kHeading;
  equations.AddPrior(heading, equations.values[heading], kNoise.first_heading_rad);
  equations.AddPrior(moment.slot + MomentAt::kHeadingDrift, 0, kNoise.heading_drift_rad_per_s);
  equations.AddPrior(moment.slot + MomentAt::kDepthError, 0, kNoise.depth_error_share);
  equations.AddPrior(moment.slot + MomentAt::kFitOffset, 0,
                     std::lerp(kNoise.fit_offset_wander_share, kNoise.first_fit_offset_share, roughness));
}

void AddBelief(const Belief& belief, int first, int count, int first_slot, double firmness, Equations& equations) {
  for (int index = first; index < first + count; ++index) {
    // The actor's scale is among the shared unknowns, and the body stays at its own size.
    const double sigma = index == Corrections::kScale ? 0 : belief.sigmas[index] / std::sqrt(firmness);
    equations.AddPrior(first_slot + index - first, belief.mean.values[index], std::max(sigma, kFixedSigma));
  }
}

HeightPrior::HeightPrior(Body body, const Belief& belief)
    : sigma_m_(belief.height_m ? kPinnedHeightM : kNoise.skeleton_height_m) {
  const auto height_m = [&](const Corrections& corrections) {
    body.Reshape(corrections);
    return body.HeightM(corrections);
  };
  const double believed_m = height_m(belief.mean);
  slopes_.setZero(belief.mean.MountingAt(0));
  for (int index = belief.height_m ? Corrections::kGirth : Corrections::kFirstStretch; index < slopes_.size();
       ++index) {
    Corrections changed = belief.mean;
    changed.values[index] += belief.sigmas[index];
    if (belief.sigmas[index] > 0) slopes_[index] = (height_m(changed) - believed_m) / belief.sigmas[index];
  }
  target_m_ = slopes_.dot(belief.mean.values.head(slopes_.size())) + belief.height_m.value_or(believed_m) - believed_m;
}

void HeightPrior::Add(int first_slot, double firmness, Equations& equations) const {
  SparseRows row(equations.size());
  for (int index = 0; index < slopes_.size(); ++index) row.Add(first_slot + index, slopes_[index]);
  row.EndRow(row.slopes().dot(equations.values) - target_m_, firmness / Squared(sigma_m_));
  equations.Add(row);
}

}  // namespace driftless
