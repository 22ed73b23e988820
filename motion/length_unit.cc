#include "motion/length_unit.h"

#include <algorithm>
#include <array>
#include <cmath>

namespace driftless {

std::optional<LengthUnit> InferLengthUnit(double leg_length) {
  // The usual leg is set low so that a child's in centimetres is not read as a giant's in inches.
  constexpr double kShortestLegM = 0.45;
  constexpr double kUsualLegM = 0.78;
  constexpr double kLongestLegM = 1.25;
  constexpr std::array<LengthUnit, 7> kUnits = {{
      {"metres", 1},
      {"feet", 0.3048},
      {"decimetres", 0.1},
      {"CMU units", 0.0254 / 0.45},
      {"inches", 0.0254},
      {"centimetres", 0.01},
      {"millimetres", 0.001},
  }};
  const LengthUnit unit = std::ranges::min(kUnits, {}, [&](const LengthUnit& candidate) {
    return std::abs(std::log(leg_length * candidate.metres / kUsualLegM));
  });
  const double leg_m = leg_length * unit.metres;
  return leg_m >= kShortestLegM && leg_m <= kLongestLegM ? std::optional(unit) : std::nullopt;
}

}  // namespace driftless
