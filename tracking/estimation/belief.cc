#include "tracking/estimation/belief.h"

#include "tracking/estimation/noise.h"

namespace driftless {
namespace {

// In millimetres: growth outwards, up and forwards, then a shift along the same.
constexpr std::array<std::array<double, Corrections::kShapeSize>, kRegionCount> kShapeSigmasMm = {{
    {20, 11, 20, 0, 18, 26},           // Hips
    {20, 0, 20, 0, 0, 26},             // Waist
    {20, 0, 20, 0, 0, 26},             // Chest
    {20, 16, 20, 0, 26, 26},           // Shoulders
    {11, 0, 11, 0, 0, 21},             // Neck
    {9, 11, 11, 0, 26, 26},            // Head
    {11, 11, 11, 14, 14, 14},          // Shoulder cap
    {9, 0, 9, 7, 0, 7},                // Upper arm
    {7, 0, 7, 5, 0, 5},                // Forearm
    {9, 11, 9, 7, 21, 7},              // Hand
    {13, 0, 13, 14, 0, 14},            // Thigh
    {11, 0, 11, 7, 0, 9},              // Knee
    {11, 0, 11, 7, 0, 14},             // Calf
    {9, 0, 9, 7, 0, 9},                // Ankle
    {0.6, 0.6, 0.96, 0.58, 1.2, 1.5},  // Foot: tight, as a shadow or a like-coloured floor often hides it
    {0.6, 0.6, 0.96, 0.58, 1.2, 2.3},  // Toes
}};

// What round sections about the bones miss of most bodies: a region, one of its six numbers, and millimetres.
constexpr std::array<std::tuple<Region, int, double>, 8> kUsualShapeMm = {{
    {Region::kHips, 4, -15},
    {Region::kWaist, 5, 8},
    {Region::kChest, 5, 8},
    {Region::kShoulders, 5, -10},
    {Region::kThigh, 3, -5},
    {Region::kThigh, 5, 14},
    {Region::kCalf, 5, -18},
    {Region::kAnkle, 5, -5},
}};

}  // namespace

Belief UsualBelief(const Body& body, const Cues& cues, bool is_offset_given) {
  Corrections sigmas = body.NoCorrections();
  sigmas.values[Corrections::kScale] = kNoise.usual_size_share;
  if (cues.clock) sigmas.values.head<2>() << (is_offset_given ? 0 : kNoise.clock_delay_s), kNoise.clock_drift_share;
  if (cues.shape) {
    sigmas.values.segment<2>(Corrections::kMaskBias) << kNoise.mask_bias_px, kNoise.girth_m;
    for (int index = 0; index < kRegionCount * Corrections::kShapeSize; ++index) {
      sigmas.values[Corrections::kFirstShape + index] =
          kShapeSigmasMm[index / Corrections::kShapeSize][index % Corrections::kShapeSize] / 1000;
    }
  }
  if (cues.lengths)
    sigmas.values.segment(Corrections::StretchAt(1), sigmas.sensor_count() - 1).setConstant(kNoise.stretch_share);
  if (cues.mounting) sigmas.mountings().setConstant(kNoise.mounting_rad);
  Corrections mean = body.NoCorrections();
  mean.values[Corrections::kMaskBias] = kNoise.usual_mask_bias_px;
  for (const auto& [region, index, millimetres] : kUsualShapeMm)
    mean.values[Corrections::ShapeAt(region) + index] = millimetres / 1000;
  return {mean, sigmas.values};
}

}  // namespace driftless
