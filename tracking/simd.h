#pragma once

namespace driftless {

// The widest vector that our loops use. Buffers have this much spare room, so that a loop needs no scalar tail.
inline constexpr int kMaxVectorBytes = 64;

constexpr int RoundUpToVector(int count) { return (count + kMaxVectorBytes - 1) / kMaxVectorBytes * kMaxVectorBytes; }

}  // namespace driftless
