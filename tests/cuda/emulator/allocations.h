#pragma once

#include <cstddef>
#include <cstdint>
#include <list>
#include <vector>

namespace driftless::emulator {

enum class Space { kDevice, kPinned, kPageable };

// The emulated GPU's allocations. Misuse throws Fault.
class Allocations {
 public:
  void* Allocate(std::size_t bytes, Space space);
  void Free(void* start, Space space);

  // Memory from elsewhere is pageable. A range must not run past the end of its allocation.
  Space SpaceOf(const void* start, std::size_t bytes) const;

  void CheckGuards() const;
  int Live() const { return static_cast<int>(allocations_.size()); }

 private:
  struct Allocation {
    Space space;
    std::vector<std::uint8_t> guarded_bytes;
  };

  std::list<Allocation> allocations_;
};

}  // namespace driftless::emulator
