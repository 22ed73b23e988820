#include "tracking/chamfer/distance_field.h"

#include <algorithm>
#include <array>

#include "cuda/contract/types.h"
#include "tracking/simd.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "tracking/chamfer/distance_field.cc"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace driftless::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;
using Bytes = hn::CappedTag<std::uint8_t, kMaxVectorBytes>;

constexpr std::uint8_t kFarSquared = kDistanceRange * kDistanceRange;
using PaddedRow = std::array<std::uint8_t, kMaxVectorBytes + kMaxGridSide + 2 * kMaxVectorBytes>;

// Distances to the nearest cell of each kind at or above each cell.
void SweepDown(int width, int height, const std::uint8_t* mask, std::uint8_t* to_actor, std::uint8_t* to_background) {
  const Bytes d;
  const int stride = RoundUpToVector(width);
  const auto far = hn::Set(d, kDistanceRange);
  const auto one = hn::Set(d, 1);
  PaddedRow row{};
  for (int y = 0; y < height; ++y) {
    std::copy_n(mask + y * width, width, row.begin());
    for (int x = 0; x < stride; x += hn::Lanes(d)) {
      const int at = y * stride + x;
      const auto is_background = hn::Eq(hn::LoadU(d, &row[x]), hn::Zero(d));
      const auto actor = y > 0 ? hn::Min(hn::Add(hn::LoadU(d, to_actor + at - stride), one), far) : far;
      const auto background = y > 0 ? hn::Min(hn::Add(hn::LoadU(d, to_background + at - stride), one), far) : far;
      hn::StoreU(hn::IfThenElseZero(is_background, actor), d, to_actor + at);
      hn::StoreU(hn::IfThenZeroElse(is_background, background), d, to_background + at);
    }
  }
}

void SweepUp(int stride, int height, std::uint8_t* distances) {
  const Bytes d;
  for (int at = (height - 1) * stride - static_cast<int>(hn::Lanes(d)); at >= 0; at -= hn::Lanes(d)) {
    const auto from_below = hn::Add(hn::LoadU(d, distances + at + stride), hn::Set(d, 1));
    hn::StoreU(hn::Min(hn::LoadU(d, distances + at), from_below), d, distances + at);
  }
}

void SquareRow(int width, const std::uint8_t* in_column, PaddedRow& scratch) {
  const hn::CappedTag<std::int16_t, kMaxVectorBytes / 2> words;
  const hn::Rebind<std::uint8_t, decltype(words)> word_bytes;
  std::uint8_t* const row = scratch.data() + kMaxVectorBytes;
  for (int x = 0; x < width; x += hn::Lanes(words)) {
    const auto distance = hn::PromoteTo(words, hn::LoadU(word_bytes, in_column + x));
    hn::StoreU(hn::DemoteTo(word_bytes, hn::Mul(distance, distance)), word_bytes, row + x);
  }
  std::fill_n(row + width, kMaxVectorBytes, kFarSquared);
}

// Turns one row of squared distances within columns into those in the plane.
void SpreadAlongRow(int width, const PaddedRow& scratch, std::uint8_t* squared) {
  const std::uint8_t* const row = scratch.data() + kMaxVectorBytes;
  const Bytes d;
  for (int x = 0; x < width; x += hn::Lanes(d)) {
    auto best = hn::LoadU(d, row + x);
    const auto around = hn::Min(hn::LoadU(d, row + x - kDistanceRange + 1), hn::LoadU(d, row + x + kDistanceRange - 1));
    const bool is_far =
        hn::Lanes(d) >= kDistanceRange && hn::AllTrue(d, hn::Eq(hn::Min(best, around), hn::Set(d, kFarSquared)));
    if (!is_far && !hn::AllTrue(d, hn::Eq(best, hn::Zero(d)))) {
      for (int dx = 1; dx < kDistanceRange; ++dx) {
        const auto nearer = hn::Min(hn::LoadU(d, row + x - dx), hn::LoadU(d, row + x + dx));
        best = hn::Min(best, hn::SaturatedAdd(nearer, hn::Set(d, static_cast<std::uint8_t>(dx * dx))));
      }
    }
    hn::StoreU(best, d, squared + x);
  }
}

// SignedDistance() of formulas.h. Each cell is at zero from its own kind.
void StoreSignedRow(int width, const std::uint8_t* to_actor, const std::uint8_t* to_background, float* distances) {
  const hn::CappedTag<float, kMaxVectorBytes / 4> d;
  const hn::RebindToSigned<decltype(d)> integers;
  const hn::Rebind<std::uint8_t, decltype(d)> bytes;
  for (int x = 0; x < width; x += hn::Lanes(d)) {
    const auto squared = hn::ConvertTo(d, hn::Sub(hn::PromoteTo(integers, hn::LoadU(bytes, to_actor + x)),
                                                  hn::PromoteTo(integers, hn::LoadU(bytes, to_background + x))));
    hn::StoreU(hn::CopySignToAbs(hn::Sub(hn::Sqrt(hn::Abs(squared)), hn::Set(d, 0.5F)), squared), d, distances + x);
  }
}

}  // namespace

void TransformMask(int width, int height, const std::uint8_t* mask, std::uint8_t* to_actor, std::uint8_t* to_background,
                   float* distances) {
  const int stride = RoundUpToVector(width);
  SweepDown(width, height, mask, to_actor, to_background);
  SweepUp(stride, height, to_actor);
  SweepUp(stride, height, to_background);

  PaddedRow actor_columns;
  actor_columns.fill(kFarSquared);
  PaddedRow background_columns = actor_columns;
  PaddedRow actor_squared{};
  PaddedRow background_squared{};
  for (int y = 0; y <= height; ++y) {
    if (y < height) SquareRow(width, to_actor + y * stride, actor_columns);
    if (y < height) SquareRow(width, to_background + y * stride, background_columns);
    // The row before is finished in between, as loads that straddle fresh stores would stall.
    if (y > 0) StoreSignedRow(width, actor_squared.data(), background_squared.data(), distances + (y - 1) * width);
    SpreadAlongRow(width, actor_columns, actor_squared.data());
    SpreadAlongRow(width, background_columns, background_squared.data());
  }
}

}  // namespace driftless::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace driftless {

HWY_EXPORT(TransformMask);

// Memory that is only reserved costs nothing.
DistanceField::DistanceField() {
  for (auto* bytes : {&to_actor_, &to_background_}) bytes->reserve(kMaxGridSide * kMaxGridSide);
  distances_.reserve(kMaxGridSide * kMaxGridSide + kMaxVectorBytes);
}

void DistanceField::Compute(int width, int height, std::span<const std::uint8_t> mask) {
  cell_count_ = width * height;
  for (auto* bytes : {&to_actor_, &to_background_}) GrowTo(RoundUpToVector(width) * height, *bytes);
  GrowTo(cell_count_ + kMaxVectorBytes, distances_);
  HWY_DYNAMIC_DISPATCH(TransformMask)
  (width, height, mask.data(), to_actor_.data(), to_background_.data(), distances_.data());
}

}  // namespace driftless
#endif
