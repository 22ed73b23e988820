#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "formats/fbx/record.h"

namespace driftless {

// Of KeyAttrFlags. They describe the stretch from a key to the next.
inline constexpr std::int32_t kConstantKey = 0x2, kLinearKey = 0x4, kCubicKey = 0x8;
inline constexpr std::int32_t kTakesNextValue = 0x100;  // With kConstantKey.
// With kCubicKey. Slopes that are not given follow from the neighbouring keys, whatever is stored for them.
inline constexpr std::int32_t kGivenSlopes = 0x400, kFlatBesideEqual = 0x1000, kIgnoresSpacing = 0x2000,
                              kNeverOvershoots = 0x4000;
inline constexpr std::int32_t kWeightedStart = 0x1000000, kWeightedEnd = 0x2000000;
inline constexpr double kFullTangentWeight = 9999;

// The moments at which a take is read, in the file's ticks.
struct FbxFrames {
  double start = 0, step = 0;
  int count = 1;
  double ticks_per_s = 0;
  double tolerance = 0;  // A key that near to a frame is that frame's.
};

// A view of an AnimationCurve. Before its first key and after its last, it holds their values.
class FbxCurve {
 public:
  FbxCurve() = default;
  // Throws InputError with a clause.
  explicit FbxCurve(const FbxRecord& record);

  std::span<const std::int64_t> times() const { return times_; }
  bool moves() const { return moves_; }

  // Of a curve with keys: a value for each frame, or one for all.
  std::vector<double> Sample(const FbxFrames& frames) const;

 private:
  struct Stretch {
    std::int32_t flags = kLinearKey;
    double start_slope = 0, end_slope = 0;  // For a second.
    double start_weight = 1.0 / 3, end_weight = 1.0 / 3;
  };

  Stretch StretchAfter(std::size_t key, std::span<const std::int64_t> run_ends) const;
  double AutomaticSlope(std::size_t key, std::int32_t flags, std::span<const std::int64_t> run_ends,
                        double ticks_per_s) const;
  double Between(std::size_t key, double time, std::span<const std::int64_t> run_ends, double ticks_per_s) const;
  double Gap(std::size_t key) const { return static_cast<double>(times_[key + 1]) - static_cast<double>(times_[key]); }

  std::span<const std::int64_t> times_;
  std::span<const float> values_;
  // For each run of keys that are alike. There are four tangent values for each.
  std::span<const std::int32_t> run_lengths_, flags_;
  std::span<const float> tangents_;
  bool moves_ = false;
};

}  // namespace driftless
