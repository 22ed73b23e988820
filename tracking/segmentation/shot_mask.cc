#include "tracking/segmentation/shot_mask.h"

#include <algorithm>
#include <array>
#include <utility>

#include "cuda/contract/sampling.h"
#include "cuda/contract/shot_formulas.h"
#include "tracking/simd.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "tracking/segmentation/shot_mask.cc"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace driftless::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;
using Bytes = hn::CappedTag<std::uint8_t, kMaxVectorBytes>;
using Floats = hn::CappedTag<float, kMaxVectorBytes / 4>;
using Vector = hn::Vec<Floats>;
using CellRow = std::array<std::uint8_t, kMaxGridSide + 2 * kMaxVectorBytes>;
using YuvRow = std::array<CellRow, 3>;

static_assert(kCellsPerLight % (kMaxVectorBytes / 4) == 0 && StageCells::kSpareBytes >= kMaxVectorBytes);

HWY_INLINE Vector All(float value) { return hn::Set(Floats(), value); }

HWY_INLINE Vector LoadLevels(const std::uint8_t* cells, float zero) {
  const hn::RebindToSigned<Floats> integers;
  const hn::Rebind<std::uint8_t, Floats> bytes;
  return hn::Sub(hn::ConvertTo(Floats(), hn::PromoteTo(integers, hn::LoadU(bytes, cells))), All(zero));
}

HWY_INLINE void StoreFlags(hn::Mask<Floats> flags, CellRow& row, int x) {
  const hn::RebindToSigned<Floats> integers;
  const hn::Rebind<std::uint8_t, Floats> bytes;
  hn::StoreU(hn::DemoteTo(bytes, hn::IfThenElseZero(hn::RebindMask(integers, flags), hn::Set(integers, 1))), bytes,
             &row[x]);
}

struct Lights {
  Vector gain, u_shift, v_shift, brightest_gain;
};

// DiffersFromStage() of shot_formulas.h. `stage` is the first of the cells, whose planes lie `plane` apart.
HWY_INLINE hn::Mask<Floats> Differ(const YuvRow& frame, int x, const std::uint8_t* stage, std::size_t plane,
                                   const Lights& light, const StageRule& rule) {
  const Vector edge = LoadLevels(stage + 3 * plane, 0);
  const Vector luma = LoadLevels(&frame[0][x], rule.black_level);
  const Vector unlit = hn::Max(LoadLevels(stage, rule.black_level), All(1));
  const Vector lit = hn::Min(hn::Mul(unlit, light.gain), All(rule.white));
  const Vector luma_tolerance = hn::MulAdd(edge, All(kEdgeLumaTolerance), All(rule.tolerances.luma));
  const auto brighter = hn::Gt(luma, hn::MulAdd(hn::Mul(unlit, light.brightest_gain), All(1 + kGlow), luma_tolerance));
  const auto darker = hn::Lt(luma, hn::Min(hn::Mul(lit, All(kDarkestShadow)), hn::Sub(lit, luma_tolerance)));

  const Vector shade = hn::Min(hn::Max(hn::Div(luma, lit), All(kDarkestShadow)), All(1));
  const Vector u = hn::Mul(hn::MulAdd(LoadLevels(stage + plane, 128), light.gain, light.u_shift), shade);
  const Vector v = hn::Mul(hn::MulAdd(LoadLevels(stage + 2 * plane, 128), light.gain, light.v_shift), shade);
  const Vector tint =
      hn::Add(hn::AbsDiff(LoadLevels(&frame[1][x], 128), u), hn::AbsDiff(LoadLevels(&frame[2][x], 128), v));
  const Vector chroma_tolerance = hn::MulAdd(hn::Add(hn::Abs(u), hn::Abs(v)), All(kChromaShareTolerance),
                                             hn::MulAdd(edge, All(kEdgeChromaTolerance), All(rule.tolerances.chroma)));
  return hn::Or(hn::Or(brighter, darker), hn::Gt(tint, chroma_tolerance));
}

void CompareWithStage(const Shot& shot, int row, const YuvRow& frame, CellRow& is_actor) {
  // Copies, which the stores of bytes cannot alias.
  const StageRule rule = shot.stage_rule;
  const Cutout cutout = shot.cutout;
  const std::size_t plane = shot.stage->PlaneBytes();
  const std::uint8_t* stage = shot.stage->levels.data() + shot.stage->StartOf(cutout) + row * shot.stage->width;
  const int lanes = static_cast<int>(hn::Lanes(Floats()));
  if (rule.lights.local == nullptr) {
    const Light& even = rule.lights.overall;
    const Lights light{All(even.gain), All(even.u_shift), All(even.v_shift), All(even.brightest_gain)};
    for (int x = 0; x < cutout.width; x += lanes)
      StoreFlags(Differ(frame, x, stage + x, plane, light, rule), is_actor, x);
    return;
  }
  Light from, to = LightOfRun(rule.lights, cutout, 0, row);
  for (int x = 0; x < cutout.width; x += lanes) {
    if (x % kCellsPerLight == 0) from = std::exchange(to, LightOfRun(rule.lights, cutout, x / kCellsPerLight + 1, row));
    const Vector along = hn::Mul(hn::Iota(Floats(), x % kCellsPerLight), All(1.0F / kCellsPerLight));
    const auto mix = [&](float Light::* part)
                         HWY_ATTR { return hn::MulAdd(along, All(to.*part - from.*part), All(from.*part)); };
    const Lights light{mix(&Light::gain), mix(&Light::u_shift), mix(&Light::v_shift), mix(&Light::brightest_gain)};
    StoreFlags(Differ(frame, x, stage + x, plane, light, rule), is_actor, x);
  }
}

// HasColor() of shot_formulas.h.
void MatchColor(int width, const YuvRow& frame, const ColorRange& range, CellRow& is_actor) {
  for (int x = 0; x < width; x += hn::Lanes(Floats())) {
    const Vector luma = LoadLevels(&frame[0][x], range.black_level);
    const Vector u = LoadLevels(&frame[1][x], 128);
    const Vector v = LoadLevels(&frame[2][x], 128);
    const Vector along = hn::MulAdd(u, All(range.hue_u), hn::Mul(v, All(range.hue_v)));
    const Vector across = hn::Abs(hn::MulSub(u, All(range.hue_v), hn::Mul(v, All(range.hue_u))));
    const auto has_luma = hn::And(hn::Ge(luma, All(range.min_luma)), hn::Le(luma, All(range.max_luma)));
    const auto has_chroma = hn::And(hn::Ge(along, hn::MulAdd(luma, All(range.min_saturation), All(range.min_chroma))),
                                    hn::Le(along, All(range.max_chroma)));
    const auto has_hue = hn::Le(across, hn::MulAdd(along, All(range.hue_slope), All(range.hue_slack)));
    StoreFlags(hn::And(has_luma, hn::And(has_chroma, has_hue)), is_actor, x);
  }
}

// The majority of nine removes specks and pinholes without moving a straight outline.
void VoteRow(int width, const CellRow& above, const CellRow& middle, const CellRow& below, CellRow& result) {
  const Bytes d;
  CellRow columns;  // Shifted by one, with the end cells repeated.
  for (int x = 0; x < width + kMaxVectorBytes; x += hn::Lanes(d)) {
    hn::StoreU(hn::Add(hn::LoadU(d, &above[x]), hn::Add(hn::LoadU(d, &middle[x]), hn::LoadU(d, &below[x]))), d,
               &columns[x + 1]);
  }
  columns[0] = columns[1];
  columns[width + 1] = columns[width];
  for (int x = 0; x < width; x += hn::Lanes(d)) {
    const auto votes =
        hn::Add(hn::LoadU(d, &columns[x]), hn::Add(hn::LoadU(d, &columns[x + 1]), hn::LoadU(d, &columns[x + 2])));
    hn::StoreU(hn::Min(hn::SaturatedSub(votes, hn::Set(d, 4)), hn::Set(d, 1)), d, &result[x]);
  }
}

}  // namespace

void SegmentRows(const Shot& shot, std::uint8_t* mask) {
  const Cutout& cutout = shot.cutout;
  YuvRow seen{};
  std::array<CellRow, 3> rows{};
  const auto classify = [&](int row) HWY_ATTR {
    for (int plane = 0; plane < 3; ++plane) SampleRow(cutout, plane, row, seen[plane].data());
    if (shot.stage != nullptr) {
      CompareWithStage(shot, row, seen, rows[row % 3]);
    } else {
      MatchColor(cutout.width, seen, shot.suit_colors, rows[row % 3]);
    }
  };
  CellRow cleaned;
  classify(0);
  for (int row = 0; row < cutout.height; ++row) {
    const int above = std::max(row - 1, 0);
    const int below = std::min(row + 1, cutout.height - 1);
    if (below > row) classify(below);
    VoteRow(cutout.width, rows[above % 3], rows[row % 3], rows[below % 3], cleaned);
    std::copy_n(cleaned.begin(), cutout.width, mask + row * cutout.width);
  }
}

}  // namespace driftless::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace driftless {

HWY_EXPORT(SegmentRows);

void SegmentShot(const Shot& shot, std::span<std::uint8_t> mask) {
  HWY_DYNAMIC_DISPATCH(SegmentRows)(shot, mask.data());
}

}  // namespace driftless
#endif
