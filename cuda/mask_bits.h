#pragma once

// Between masks of bytes and the kernels' masks of bits, which take an eighth of the time to cross the bus.

#include <span>

#include "cuda/contract/types.h"

namespace driftless {

void PackMask(const Grid& grid, std::span<const std::uint8_t> mask, unsigned* words);
void UnpackMask(const Grid& grid, const unsigned* words, std::span<std::uint8_t> mask);

}  // namespace driftless
