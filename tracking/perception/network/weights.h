#pragma once

#include <cstdint>
#include <span>

namespace driftless {

// TensorFlow Lite files.
std::span<const std::uint8_t> DetectorWeights();
std::span<const std::uint8_t> LandmarkWeights();

}  // namespace driftless
