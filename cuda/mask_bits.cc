#include "cuda/mask_bits.h"

#include <algorithm>
#include <array>
#include <bit>
#include <cstring>

#include "cuda/kernels/launches.h"

namespace driftless {
namespace {

static_assert(std::endian::native == std::endian::little);

// Eight cells at a time, as the bytes of one number.
constexpr std::uint64_t kEachByte = 0x0101010101010101;
constexpr std::uint64_t kOwnBits = 0x8040201008040201;

// 1 in each byte that is not zero.
std::uint64_t Flags(std::uint64_t bytes) {
  constexpr std::uint64_t kLowBits = 0x7F * kEachByte;
  return (((bytes & kLowBits) + kLowBits) | bytes) >> 7 & kEachByte;
}

std::uint8_t BitsOf(std::uint64_t bytes) { return static_cast<std::uint8_t>(Flags(bytes) * 0x0102040810204080 >> 56); }
std::uint64_t BytesOf(std::uint8_t bits) { return Flags(bits * kEachByte & kOwnBits); }

using Row = std::array<std::uint64_t, kMaxGridSide / 8>;

}  // namespace

void PackMask(const Grid& grid, std::span<const std::uint8_t> mask, unsigned* words) {
  const int groups = WordsPerRow(grid) * kCellsPerWord / 8;
  auto* bits = reinterpret_cast<std::uint8_t*>(words);
  Row row{};
  for (int y = 0; y < grid.height; ++y, bits += groups) {
    std::memcpy(row.data(), &mask[y * grid.width], grid.width);
    std::transform(row.begin(), row.begin() + groups, bits, BitsOf);
  }
}

void UnpackMask(const Grid& grid, const unsigned* words, std::span<std::uint8_t> mask) {
  const int groups = WordsPerRow(grid) * kCellsPerWord / 8;
  const auto* bits = reinterpret_cast<const std::uint8_t*>(words);
  Row row;
  for (int y = 0; y < grid.height; ++y, bits += groups) {
    std::transform(bits, bits + groups, row.begin(), BytesOf);
    std::memcpy(&mask[y * grid.width], row.data(), grid.width);
  }
}

}  // namespace driftless
