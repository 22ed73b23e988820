#pragma once

#include "tracking/segmentation/mask.h"

namespace driftless {

// A mask in a few kilobytes, so that a take's can all be kept.
class PackedMask {
 public:
  PackedMask() = default;
  explicit PackedMask(const Mask& mask);

  bool empty() const { return window_.empty(); }
  void Unpack(Mask& mask) const;

 private:
  Window window_;
  // Lengths of runs of 0 and 1 in turn. 255 continues in the next byte.
  std::vector<std::uint8_t> runs_;
};

}  // namespace driftless
