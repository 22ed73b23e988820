#pragma once

#include <optional>
#include <string_view>

namespace driftless {

struct LengthUnit {
  std::string_view name = "metres";
  double metres = 1;
};

// The unit in which a leg of this length, from hip to ankle, is a person's. BVH states none.
std::optional<LengthUnit> InferLengthUnit(double leg_length);

}  // namespace driftless
