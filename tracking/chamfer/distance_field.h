#pragma once

#include <cstdint>
#include <span>
#include <vector>

namespace driftless {

// The signed Euclidean distance transform, exact up to kDistanceRange. That limit lets it work on bytes.
class DistanceField {
 public:
  DistanceField();

  void Compute(int width, int height, std::span<const std::uint8_t> mask);
  std::span<const float> distances() const { return {distances_.data(), cell_count_}; }

 private:
  std::size_t cell_count_ = 0;
  std::vector<std::uint8_t> to_actor_;  // Distances within a column.
  std::vector<std::uint8_t> to_background_;
  std::vector<float> distances_;
};

}  // namespace driftless
