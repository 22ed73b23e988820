#pragma once

#include <cstdint>
#include <span>

#include "cuda/contract/layers.h"

namespace driftless {

// What a TensorFlow Lite file's first `output_count` outputs need. One that ends in a logistic stays as log odds.
// It knows only BlazePose's operators and sizes, and throws std::logic_error at another operator. The bytes must
// outlive the result.
LayerGraph ReadLayerGraph(std::span<const std::uint8_t> file, int output_count);

}  // namespace driftless
