#pragma once

#include <algorithm>
#include <cstdint>

#include "tracking/chamfer/shot.h"

namespace driftless {

// Takes the 8-bit levels of one plane from the background picture's light to another, and back.
class Relighter {
 public:
  Relighter(const Light& light, int plane, int black_level)
      : gain_(light.gain),
        loss_(1 / light.gain),
        zero_(plane == 0 ? black_level : 128),
        shift_(plane == 0   ? 0
               : plane == 1 ? light.u_shift
                            : light.v_shift) {}

  std::uint8_t Apply(int level) const { return ToLevel((level - zero_) * gain_ + shift_ + zero_); }
  std::uint8_t Undo(int level) const { return ToLevel((level - zero_ - shift_) * loss_ + zero_); }

 private:
  static std::uint8_t ToLevel(float level) { return static_cast<std::uint8_t>(std::clamp(level + 0.5F, 0.0F, 255.0F)); }

  float gain_, loss_, zero_, shift_;
};

}  // namespace driftless
