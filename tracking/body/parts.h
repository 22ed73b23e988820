#pragma once

#include <array>

namespace driftless {

// The pieces of the body whose outline errs together, because each hangs on one sensor. A part follows its parent.
enum Part {
  kPelvis,
  kChest,
  kHead,
  kLeftUpperArm,
  kLeftForearm,
  kLeftHand,
  kRightUpperArm,
  kRightForearm,
  kRightHand,
  kLeftThigh,
  kLeftShin,
  kLeftFoot,
  kRightThigh,
  kRightShin,
  kRightFoot,
  kPartCount,
};

struct PartFacts {
  Part parent;
  double mass_share;
  bool bare;  // A suit leaves it uncovered.
};

inline constexpr std::array<PartFacts, kPartCount> kPartFacts = {{
    {kPelvis, 0.20, false},
    {kPelvis, 0.26, false},
    {kChest, 0.08, true},
    {kChest, 0.027, false},
    {kLeftUpperArm, 0.016, false},
    {kLeftForearm, 0.006, true},
    {kChest, 0.027, false},
    {kRightUpperArm, 0.016, false},
    {kRightForearm, 0.006, true},
    {kPelvis, 0.122, false},
    {kLeftThigh, 0.045, false},
    {kLeftShin, 0.014, false},
    {kPelvis, 0.122, false},
    {kRightThigh, 0.045, false},
    {kRightShin, 0.014, false},
}};

// What a body rests on: the left heel and ball, the right ones, then the left and right palms.
inline constexpr int kFootSupportCount = 4;
inline constexpr int kSupportCount = 6;

// The pieces whose shape is learnt, each for both sides.
enum class Region {
  kHips,
  kWaist,
  kChest,
  kShoulders,
  kNeck,
  kHead,
  kShoulderCap,
  kUpperArm,
  kForearm,
  kHand,
  kThigh,
  kKnee,
  kCalf,
  kAnkle,
  kFoot,
  kToes
};
inline constexpr int kRegionCount = static_cast<int>(Region::kToes) + 1;

}  // namespace driftless
