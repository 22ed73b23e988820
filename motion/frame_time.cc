#include "motion/frame_time.h"

#include <array>
#include <cmath>
#include <vector>

namespace driftless {
namespace {

// Where the digits fit several, the first is taken.
constexpr std::array<double, 13> kUsualRates = {60, 30, 120,        240,        24,          90,        48,
                                                72, 96, 60 / 1.001, 30 / 1.001, 120 / 1.001, 24 / 1.001};
// A share that the tracker learns as the clock's drift, in any take.
constexpr double kHarmlessRounding = 1e-4;

bool IsWholeNumber(double value) { return std::abs(value - std::round(value)) < 1e-6; }

std::optional<double> TrueFrameTimeS(double written_s) {
  if (IsWholeNumber(1 / written_s)) return std::nullopt;
  double units_per_s = 1;  // Of its last digit that is not zero.
  while (units_per_s < 1e9 && !IsWholeNumber(written_s * units_per_s)) units_per_s *= 10;
  const double units = std::round(written_s * units_per_s);
  for (const double rate : kUsualRates) {
    if (std::round(units_per_s / rate) != units && std::floor(units_per_s / rate) != units) continue;
    return std::abs(written_s * rate - 1) > kHarmlessRounding ? std::optional(1 / rate) : std::nullopt;
  }
  return std::nullopt;
}

}  // namespace

std::optional<double> UnroundFrameTime(Clip& clip) {
  const double written_s = clip.frame_time_s();
  const std::optional<double> true_s = TrueFrameTimeS(written_s);
  if (!true_s) return std::nullopt;
  std::vector<double> values;
  for (int frame = 0; frame < clip.frame_count(); ++frame) {
    const std::span<const double> given = clip.Values(frame);
    values.insert(values.end(), given.begin(), given.end());
  }
  clip = Clip(clip.skeleton(), *true_s, std::move(values));
  return written_s;
}

}  // namespace driftless
