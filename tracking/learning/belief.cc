#include "tracking/learning/belief.h"

namespace driftless {
namespace {

constexpr double kDelaySigmaS = 0.02;
constexpr double kDriftSigma = 0.001;  // As between 29.97 and 30 frames a second.
constexpr double kUsualMaskBiasPx = 0.7;
constexpr double kMaskBiasSigmaPx = 0.9;
constexpr double kScaleSigma = 0.02;
constexpr double kStretchSigma = 0.025;
constexpr double kMountingSigmaRad = 0.05;
constexpr double kGirthSigmaM = 0.01;

// In millimetres: growth outwards, up and forwards, then a shift along the same.
constexpr std::array<std::array<double, Corrections::kShapeSize>, kRegionCount> kShapeSigmasMm = {{
    {18, 10, 18, 0, 10, 15},         // Hips
    {18, 0, 18, 0, 0, 15},           // Waist
    {18, 0, 18, 0, 0, 15},           // Chest
    {18, 15, 18, 0, 15, 15},         // Shoulders
    {10, 0, 10, 0, 0, 12},           // Neck
    {8, 10, 10, 0, 15, 15},          // Head
    {10, 10, 10, 8, 8, 8},           // Shoulder cap
    {8, 0, 8, 4, 0, 4},              // Upper arm
    {6, 0, 6, 3, 0, 3},              // Forearm
    {8, 10, 8, 4, 12, 4},            // Hand
    {12, 0, 12, 8, 0, 8},            // Thigh
    {10, 0, 10, 4, 0, 5},            // Knee
    {10, 0, 10, 4, 0, 8},            // Calf
    {8, 0, 8, 4, 0, 5},              // Ankle
    {1.5, 1.5, 2.4, 0.9, 1.8, 2.4},  // Foot: tight, as a shadow or a like-coloured floor often hides it
    {1.5, 1.5, 2.4, 0.9, 1.8, 3.6},  // Toes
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
  sigmas.values[Corrections::kScale] = kScaleSigma;
  if (cues.clock) sigmas.values.head<2>() << (is_offset_given ? 0 : kDelaySigmaS), kDriftSigma;
  if (cues.shape) {
    sigmas.values.segment<2>(Corrections::kMaskBias) << kMaskBiasSigmaPx, kGirthSigmaM;
    for (int index = 0; index < kRegionCount * Corrections::kShapeSize; ++index) {
      sigmas.values[Corrections::kFirstShape + index] =
          kShapeSigmasMm[index / Corrections::kShapeSize][index % Corrections::kShapeSize] / 1000;
    }
  }
  if (cues.lengths)
    sigmas.values.segment(Corrections::StretchAt(1), sigmas.sensor_count() - 1).setConstant(kStretchSigma);
  if (cues.mounting) sigmas.mountings().setConstant(kMountingSigmaRad);
  Corrections mean = body.NoCorrections();
  mean.values[Corrections::kMaskBias] = kUsualMaskBiasPx;
  for (const auto& [region, index, millimetres] : kUsualShapeMm)
    mean.values[Corrections::ShapeAt(region) + index] = millimetres / 1000;
  return {mean, sigmas.values};
}

}  // namespace driftless
