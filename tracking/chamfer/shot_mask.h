#pragma once

#include <cstdint>
#include <span>

#include "cuda/contract/shot.h"

namespace driftless {

// ChamferBackend::Segment() on the CPU, a row at a time, with SIMD.
void SegmentShot(const Shot& shot, std::span<std::uint8_t> mask);

}  // namespace driftless
