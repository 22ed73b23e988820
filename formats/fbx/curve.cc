#include "formats/fbx/curve.h"

#include <algorithm>
#include <bit>
#include <cmath>

#include "formats/fbx/budget.h"
#include "formats/fbx/properties.h"

namespace driftless {
namespace {

template <typename Number>
std::span<const Number> CurveArray(const FbxRecord& curve, std::string_view name) {
  const FbxRecord& child = ChildOf(curve, name);
  const auto* array = child.values.empty() ? nullptr : std::get_if<std::vector<Number>>(child.values.data());
  return array ? std::span<const Number>(*array) : std::span<const Number>();
}

double CubicBezier(double first, double second, double third, double last, double along) {
  const double back = 1 - along;
  return back * back * (back * first + 3 * along * second) + along * along * (3 * back * third + along * last);
}

}  // namespace

FbxCurve::FbxCurve(const FbxRecord& record)
    : times_(CurveArray<std::int64_t>(record, "KeyTime")),
      values_(CurveArray<float>(record, "KeyValueFloat")),
      run_lengths_(CurveArray<std::int32_t>(record, "KeyAttrRefCount")),
      flags_(CurveArray<std::int32_t>(record, "KeyAttrFlags")),
      tangents_(CurveArray<float>(record, "KeyAttrDataFloat")) {
  if (times_.size() != values_.size()) FailAsDamagedFbx("a curve has not as many values as times");
  if (!std::ranges::is_sorted(times_)) FailAsDamagedFbx("a curve's keys are out of order");
  run_lengths_ = run_lengths_.first(std::min({run_lengths_.size(), flags_.size(), times_.size()}));
  tangents_ = tangents_.first(std::min(tangents_.size(), 4 * run_lengths_.size()));
  for (const float value : values_) {
    if (!std::isfinite(value)) FailAsDamagedFbx("a key's value is not a number");
    moves_ |= value != values_[0];
  }
  for (std::size_t run = 0; run < tangents_.size() / 4 && times_.size() > 1; ++run) {
    moves_ |= (flags_[run] & kGivenSlopes) != 0 && (tangents_[4 * run] != 0 || tangents_[4 * run + 1] != 0);
  }
}

FbxCurve::Stretch FbxCurve::StretchAfter(std::size_t key, std::span<const std::int64_t> run_ends) const {
  if (run_ends.empty()) return {};
  const std::size_t run = std::upper_bound(run_ends.begin(), run_ends.end() - 1, std::int64_t(key)) - run_ends.begin();
  Stretch stretch{.flags = flags_[run]};
  if (tangents_.size() < 4 * run + 4) return stretch;
  stretch.start_slope = tangents_[4 * run];
  stretch.end_slope = tangents_[4 * run + 1];
  const auto weights = std::bit_cast<std::uint32_t>(tangents_[4 * run + 2]);
  if (stretch.flags & kWeightedStart) stretch.start_weight = std::min((weights & 0xFFFF) / kFullTangentWeight, 1.0);
  if (stretch.flags & kWeightedEnd) stretch.end_weight = std::min((weights >> 16) / kFullTangentWeight, 1.0);
  return stretch;
}

double FbxCurve::AutomaticSlope(std::size_t key, std::int32_t flags, std::span<const std::int64_t> run_ends,
                                double ticks_per_s) const {
  const auto chord = [&](std::size_t from) {
    return (static_cast<double>(values_[from + 1]) - values_[from]) * ticks_per_s / std::max(Gap(from), 1.0);
  };
  const bool is_first = key == 0, is_last = key + 1 == times_.size();
  if (is_first || is_last) return flags & kNeverOvershoots ? 0 : chord(is_first ? 0 : key - 1);
  const double in = chord(key - 1), out = chord(key);
  if ((flags & kFlatBesideEqual) && in * out == 0) return 0;
  const double share = flags & kIgnoresSpacing ? Gap(key) / std::max(Gap(key - 1) + Gap(key), 1.0) : 0.5;
  const double slope = std::lerp(in, out, share);
  if (!(flags & kNeverOvershoots)) return slope;
  if (in * out <= 0) return 0;
  const double steepest = std::min(std::abs(in) / std::max(StretchAfter(key - 1, run_ends).end_weight, 1e-9),
                                   std::abs(out) / std::max(StretchAfter(key, run_ends).start_weight, 1e-9));
  return std::clamp(slope, -steepest, steepest);
}

double FbxCurve::Between(std::size_t key, double time, std::span<const std::int64_t> run_ends,
                         double ticks_per_s) const {
  Stretch stretch = StretchAfter(key, run_ends);
  const double from = values_[key], to = values_[key + 1];
  const double share = (time - static_cast<double>(times_[key])) / Gap(key);
  if (stretch.flags & kConstantKey) return stretch.flags & kTakesNextValue ? to : from;
  if (!(stretch.flags & kCubicKey)) return std::lerp(from, to, share);

  if (!(stretch.flags & kGivenSlopes)) stretch.start_slope = AutomaticSlope(key, stretch.flags, run_ends, ticks_per_s);
  const std::int32_t next_flags = StretchAfter(key + 1, run_ends).flags;
  if (const std::int32_t flags = next_flags & kCubicKey ? next_flags : stretch.flags; !(flags & kGivenSlopes))
    stretch.end_slope = AutomaticSlope(key + 1, flags, run_ends, ticks_per_s);
  double along = share;
  if (stretch.flags & (kWeightedStart | kWeightedEnd)) {  // Then time is a curve too.
    along = 0.5;
    for (int halving = 2; halving < 24; ++halving) {
      const bool is_early = CubicBezier(0, stretch.start_weight, 1 - stretch.end_weight, 1, along) < share;
      along += (is_early ? 1.0 : -1.0) / (1 << halving);
    }
  }
  const double gap_s = Gap(key) / ticks_per_s;
  return CubicBezier(from, from + stretch.start_slope * stretch.start_weight * gap_s,
                     to - stretch.end_slope * stretch.end_weight * gap_s, to, along);
}

std::vector<double> FbxCurve::Sample(const FbxFrames& frames) const {
  if (!moves_) return {values_[0]};
  std::vector<std::int64_t> run_ends;
  for (const std::int32_t length : run_lengths_)
    run_ends.push_back((run_ends.empty() ? 0 : run_ends.back()) + std::max(length, 0));
  std::vector<double> samples(frames.count);
  std::size_t key = 0;
  for (int frame = 0; frame < frames.count; ++frame) {
    const double time = frames.start + frame * frames.step;
    while (key + 1 < times_.size() && static_cast<double>(times_[key + 1]) <= time + frames.tolerance) ++key;
    const bool is_held = key + 1 == times_.size() || time <= static_cast<double>(times_[key]) + frames.tolerance;
    samples[frame] = is_held ? values_[key] : Between(key, time, run_ends, frames.ticks_per_s);
  }
  return samples;
}

}  // namespace driftless
