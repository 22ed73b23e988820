#pragma once

#include <algorithm>
#include <cstdint>

namespace driftless {

// How a place on the stage is lit now, against how it was in the background picture. Levels are 8-bit.
struct Light {
  float gain = 1;
  float u_shift = 0, v_shift = 0;
  float brightest_gain = 1;  // Nearby. Where the light is uneven, its exact course is not known.

  bool operator==(const Light&) const = default;

  // From a level in the background picture to the level now, and back.
  std::uint8_t Apply(int plane, int level, int black_level) const {
    const float zero = Zero(plane, black_level);
    return ToLevel((level - zero) * gain + Shift(plane) + zero);
  }
  std::uint8_t Undo(int plane, int level, int black_level) const {
    const float zero = Zero(plane, black_level);
    return ToLevel((level - zero - Shift(plane)) / gain + zero);
  }

 private:
  static float Zero(int plane, int black_level) { return plane == 0 ? black_level : 128; }
  static std::uint8_t ToLevel(float level) { return static_cast<std::uint8_t>(std::clamp(level + 0.5F, 0.0F, 255.0F)); }
  float Shift(int plane) const { return plane == 0 ? 0 : plane == 1 ? u_shift : v_shift; }
};

// How far from the lit background a cell of the empty stage may be.
struct Tolerances {
  float luma = 0;
  float chroma = 0;
};

}  // namespace driftless
