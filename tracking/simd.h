#pragma once

#include <cstddef>

// Highway's bits for Arm's SVE, whose vectors cannot be kept in arrays. A file that does so falls back on NEON,
// and uses plain arrays, as std::array is not compiled for its instruction set.
#define DRIFTLESS_SCALABLE_TARGETS (2 * HWY_SVE - HWY_SVE2_128)

namespace driftless {

// The widest vector that our loops use. Buffers have this much spare room, so that a loop needs no scalar tail.
inline constexpr int kMaxVectorBytes = 64;

constexpr int RoundUpToVector(int count) { return (count + kMaxVectorBytes - 1) / kMaxVectorBytes * kMaxVectorBytes; }

void GrowTo(std::size_t size, auto& buffer) {
  if (buffer.size() < size) buffer.resize(size);
}

}  // namespace driftless
