#include "tracking/learning/packed_mask.h"

#include <cstring>

namespace driftless {

constexpr int kLongRun = 255;

PackedMask::PackedMask(const Mask& mask) : window_(mask.window) {
  const std::uint8_t* at = mask.cells.data();
  const std::uint8_t* const end = at + mask.cells.size();
  for (int value = 0; at != end; value ^= 1) {
    const auto* found = static_cast<const std::uint8_t*>(std::memchr(at, value ^ 1, end - at));
    const std::ptrdiff_t length = (found == nullptr ? end : found) - at;
    runs_.insert(runs_.end(), length / kLongRun, kLongRun);
    runs_.push_back(length % kLongRun);
    at += length;
  }
  runs_.shrink_to_fit();
}

void PackedMask::Unpack(Mask& mask) const {
  mask.window = window_;
  mask.cells.clear();
  std::uint8_t value = 0;
  for (const std::uint8_t length : runs_) {
    mask.cells.insert(mask.cells.end(), length, value);
    if (length != kLongRun) value ^= 1;
  }
}

}  // namespace driftless
