#include "tests/cuda/emulator/allocations.h"

#include <algorithm>

#include "tests/cuda/emulator/emulator.h"

namespace driftless::emulator {
namespace {

// Wider than a row of the largest grid.
constexpr std::size_t kGuardBytes = 8192;
// Differs from the poison, so that copying an unset value out of bounds shows too.
constexpr std::uint8_t kGuard = 0xFD;

}  // namespace

void* Allocations::Allocate(std::size_t bytes, Space space) {
  allocations_.push_back({space, std::vector<std::uint8_t>(bytes + 2 * kGuardBytes, kGuard)});
  std::uint8_t* start = allocations_.back().guarded_bytes.data() + kGuardBytes;
  std::fill_n(start, bytes, kPoison);
  return start;
}

void Allocations::Free(void* start, Space space) {
  const auto freed = allocations_.remove_if([&](const Allocation& allocation) {
    return allocation.space == space && allocation.guarded_bytes.data() + kGuardBytes == start;
  });
  if (freed == 0) throw Fault("freed memory that is not an allocation of that kind");
}

Space Allocations::SpaceOf(const void* start, std::size_t bytes) const {
  for (const auto& [space, guarded_bytes] : allocations_) {
    const auto offset =
        reinterpret_cast<std::uintptr_t>(start) - reinterpret_cast<std::uintptr_t>(guarded_bytes.data());
    if (offset >= guarded_bytes.size()) continue;
    if (offset < kGuardBytes || offset + bytes > guarded_bytes.size() - kGuardBytes) {
      throw Fault("a range runs outside its allocation");
    }
    return space;
  }
  return Space::kPageable;
}

void Allocations::CheckGuards() const {
  static const std::vector<std::uint8_t> intact(kGuardBytes, kGuard);
  for (const auto& [space, bytes] : allocations_) {
    if (!std::equal(intact.begin(), intact.end(), bytes.begin()) ||
        !std::equal(intact.begin(), intact.end(), bytes.end() - kGuardBytes)) {
      throw Fault("a kernel wrote out of bounds");
    }
  }
}

}  // namespace driftless::emulator
