#pragma once

#include "tracking/estimation/terms/term.h"

namespace driftless {

// The ways in which the suit and the picture err for longer than a frame.
struct LastingErrors {
  static constexpr int kRows = 7;

  template <typename T>
  Eigen::Vector<T, kRows> operator()(const MomentOf<T>& before, const MomentOf<T>& now) const {
    using At = MomentAt;
    constexpr double kAnyHeadingRad = 2;
    const SuitSample& sample = moment.sample;
    const double dt_s = sample.dt_s;
    const Fading slip(dt_s, kNoise.slip_memory_s), depth(dt_s, kNoise.depth_error_memory_s);
    const double slip_level = std::sqrt(Squared(kNoise.least_slip_m_per_s) + kNoise.slip_share * moment.slip_squared);
    const double leap_rad = sample.doubts_heading ? kAnyHeadingRad : sample.begins_epoch ? kNoise.first_heading_rad : 0;
    const double drift_leap = sample.begins_epoch ? kNoise.heading_drift_rad_per_s : 0;
    const double offset_wander =
        std::lerp(kNoise.fit_offset_wander_share, kNoise.rough_fit_offset_wander_share, moment.roughness);

    Eigen::Vector<T, kRows> residuals;
    for (int axis = 0; axis < 3; ++axis)
      residuals[axis] = (now[At::kSlip + axis] - slip.kept * before[At::kSlip + axis]) / (slip_level * slip.renewal);
    residuals[3] = Wrapped(now[At::kHeading] - before[At::kHeading] - dt_s * before[At::kHeadingDrift]) /
                   (kNoise.heading_wander_rad * std::sqrt(dt_s) + leap_rad);
    residuals[4] = (now[At::kHeadingDrift] - before[At::kHeadingDrift]) /
                   (kNoise.heading_drift_wander_rad_per_s * std::sqrt(dt_s) + drift_leap);
    residuals[5] =
        (now[At::kDepthError] - depth.kept * before[At::kDepthError]) / (kNoise.depth_error_share * depth.renewal);
    residuals[6] =
        (now[At::kFitOffset] - before[At::kFitOffset] - moment.fit_shift) / (offset_wander * std::sqrt(dt_s));
    return residuals;
  }

  // A suit that slips at one moment is doubted at those around it. The first keeps its weight.
  static void Reweigh(std::span<Moment> moments) {
    const auto kept = [](const Moment& later) { return Fading(later.sample.dt_s, kNoise.slip_spread_s).kept; };
    for (std::size_t index = 1; index < moments.size(); ++index) {
      Moment& now = moments[index];
      const double own =
          now.is_seen ? now.values.segment<3>(MomentAt::kSlip).squaredNorm() : Squared(kNoise.unseen_slip_m_per_s);
      now.slip_squared = std::max(own, kept(now) * moments[index - 1].slip_squared);
    }
    for (std::size_t index = moments.size() - 1; index-- > 1;) {
      const Moment& later = moments[index + 1];
      moments[index].slip_squared = std::max(moments[index].slip_squared, kept(later) * later.slip_squared);
    }
  }

  const Moment& moment;  // The later one.
};

}  // namespace driftless
