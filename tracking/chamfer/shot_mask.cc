#include "tracking/chamfer/shot_mask.h"

#include <algorithm>
#include <array>

#include "cuda/contract/sampling.h"
#include "cuda/contract/shot_formulas.h"
#include "tracking/simd.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "tracking/chamfer/shot_mask.cc"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace driftless::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;
using Bytes = hn::CappedTag<std::uint8_t, kMaxVectorBytes>;
using Floats = hn::CappedTag<float, kMaxVectorBytes / 4>;
using Integers = hn::RebindToSigned<Floats>;
using Vector = hn::Vec<Floats>;
using CellRow = std::array<std::uint8_t, kMaxGridSide + 2 * kMaxVectorBytes>;
using YuvRow = std::array<CellRow, 3>;

static_assert(kCellsPerLight % (kMaxVectorBytes / 4) == 0 && StageCells::kSpareBytes >= kMaxVectorBytes);

HWY_INLINE Vector All(float value) { return hn::Set(Floats(), value); }

HWY_INLINE hn::Vec<Integers> Whole(int value) { return hn::Set(Integers(), value); }

template <typename Byte>
HWY_INLINE hn::Vec<Integers> LoadWhole(const Byte* cells) {
  return hn::PromoteTo(Integers(), hn::LoadU(hn::Rebind<Byte, Floats>(), cells));
}

HWY_INLINE Vector LoadLevels(const std::uint8_t* cells, float zero) {
  return hn::Sub(hn::ConvertTo(Floats(), LoadWhole(cells)), All(zero));
}

HWY_INLINE void StoreFlags(hn::Mask<Integers> flags, CellRow& row, int x) {
  const hn::Rebind<std::uint8_t, Floats> bytes;
  hn::StoreU(hn::DemoteTo(bytes, hn::IfThenElseZero(flags, Whole(1))), bytes, &row[x]);
}

// DiffersFromStage() of shot_formulas.h. `stage` is the first of the cells, whose planes lie `plane` apart.
// `light` gives a part of the Light of each cell: Arm's scalable vectors cannot be members of a struct.
HWY_INLINE hn::Mask<Floats> Differ(const YuvRow& frame, int x, const std::uint8_t* stage, std::size_t plane,
                                   const auto& light, const StageRule& rule) {
  const Vector gain = light(&Light::gain);
  const Vector edge = LoadLevels(stage + StageCells::kEdgePlane * plane, 0);
  const Vector luma = LoadLevels(&frame[0][x], rule.black_level);
  const Vector unlit = hn::Max(LoadLevels(stage, rule.black_level), All(1));
  const Vector lit = hn::Min(hn::Mul(unlit, gain), All(rule.white));
  const Vector luma_tolerance = hn::MulAdd(edge, All(kEdgeLumaTolerance), All(rule.tolerances.luma));
  const auto brighter =
      hn::Gt(luma, hn::MulAdd(hn::Mul(unlit, light(&Light::brightest_gain)), All(1 + kGlow), luma_tolerance));
  const auto darker = hn::Lt(luma, hn::Min(hn::Mul(lit, All(kDarkestShadow)), hn::Sub(lit, luma_tolerance)));

  const Vector shade = hn::Min(hn::Max(hn::Div(luma, lit), All(kDarkestShadow)), All(1));
  const Vector u = hn::Mul(hn::MulAdd(LoadLevels(stage + plane, 128), gain, light(&Light::u_shift)), shade);
  const Vector v = hn::Mul(hn::MulAdd(LoadLevels(stage + 2 * plane, 128), gain, light(&Light::v_shift)), shade);
  const Vector tint =
      hn::Add(hn::AbsDiff(LoadLevels(&frame[1][x], 128), u), hn::AbsDiff(LoadLevels(&frame[2][x], 128), v));
  const Vector chroma_tolerance = hn::MulAdd(hn::Add(hn::Abs(u), hn::Abs(v)), All(kChromaShareTolerance),
                                             hn::MulAdd(edge, All(kEdgeChromaTolerance), All(rule.tolerances.chroma)));
  return hn::Or(hn::Or(brighter, darker), hn::Gt(tint, chroma_tolerance));
}

using Words = hn::CappedTag<std::int16_t, kMaxVectorBytes / 2>;
using WordRow = std::array<std::int16_t, kMaxGridSide + kMaxVectorBytes>;

HWY_INLINE hn::Vec<Words> LoadWords(const std::uint8_t* cells) {
  return hn::PromoteTo(Words(), hn::LoadU(hn::Rebind<std::uint8_t, Words>(), cells));
}

// The rest of PaletteIndex(). At first `indices` have all bits set where a cell differs from the stage.
void FindIndices(int width, const YuvRow& frame, const std::uint8_t* unseen, WordRow& indices) {
  const auto word = [](int value) HWY_ATTR { return hn::Set(Words(), static_cast<std::int16_t>(value)); };
  const auto bins = [&](const std::uint8_t* cells) HWY_ATTR {
    const auto level = hn::Clamp(LoadWords(cells), word(Palette::kLeastChroma), word(Palette::kMostChroma));
    return hn::ShiftRight<Palette::kChromaShift>(hn::Sub(level, word(Palette::kLeastChroma)));
  };
  for (int x = 0; x < width; x += hn::Lanes(Words())) {
    const auto clue = hn::IfThenElse(hn::Gt(LoadWords(unseen + x), word(0)), word(kStageUnseen * Palette::kColors),
                                     hn::And(hn::LoadU(Words(), &indices[x]), word(kUnlikeStage * Palette::kColors)));
    const auto hue = hn::Add(hn::Mul(bins(&frame[1][x]), word(Palette::kChromaBins)), bins(&frame[2][x]));
    const auto color =
        hn::Add(hn::Mul(hue, word(Palette::kLumaBins)), hn::ShiftRight<Palette::kLumaShift>(LoadWords(&frame[0][x])));
    hn::StoreU(hn::Add(clue, color), Words(), &indices[x]);
  }
}

// The rest of ShowsActor(). `hints` is null, or the row's. A gather would be slower than these plain loads.
void Weigh(int width, const WordRow& indices, const Palette* palette, const std::int8_t* hints,
           std::uint8_t* __restrict is_actor) {
  if (palette == nullptr) {
    for (int x = 0; x < width; ++x) is_actor[x] = indices[x] / Palette::kColors == kUnlikeStage ? 1 : 0;
    return;
  }
#pragma GCC unroll 8
  for (int x = 0; x < width; ++x) is_actor[x] = static_cast<std::uint8_t>(palette->odds[indices[x]]);
  const hn::RebindToSigned<Bytes> d;
  for (int x = 0; x < width; x += hn::Lanes(d)) {
    const auto odds = hn::BitCast(d, hn::LoadU(Bytes(), is_actor + x));
    const auto sum = hints != nullptr ? hn::SaturatedAdd(odds, hn::LoadU(d, hints + x)) : odds;
    hn::StoreU(hn::BitCast(Bytes(), hn::IfThenElseZero(hn::Gt(sum, hn::Zero(d)), hn::Set(d, 1))), Bytes(),
               is_actor + x);
  }
}

// A window's rows are too short for the processor to foresee.
constexpr int kStageRowsAhead = 2;

HWY_INLINE void FetchStageRow(const std::uint8_t* stage, std::size_t plane, int width) {
  for (int index = 0; index < StageCells::kPlanes; ++index) {
    for (int x = 0; x < width + kMaxVectorBytes; x += kMaxVectorBytes) __builtin_prefetch(stage + index * plane + x);
  }
}

void CompareWithStage(const Shot& shot, int row, const YuvRow& frame, WordRow& indices, CellRow& is_actor) {
  // Copies, which the stores of bytes cannot alias.
  const StageRule rule = shot.stage_rule;
  const Cutout cutout = shot.cutout;
  const std::size_t plane = shot.stage->PlaneBytes();
  const std::uint8_t* stage = shot.stage->levels.data() + shot.stage->StartOf(cutout) + row * shot.stage->width;
  if (row + kStageRowsAhead < cutout.height)
    FetchStageRow(stage + kStageRowsAhead * shot.stage->width, plane, cutout.width);
  const int lanes = static_cast<int>(hn::Lanes(Floats()));
  const auto compare = [&](int x, const auto& light) HWY_ATTR {
    const hn::Rebind<std::int16_t, Floats> words;
    const auto differs = hn::RebindMask(Integers(), Differ(frame, x, stage + x, plane, light, rule));
    hn::StoreU(hn::DemoteTo(words, hn::VecFromMask(Integers(), differs)), words, &indices[x]);
  };
  if (rule.lights.local == nullptr) {
    const auto even = [&](float Light::* part) HWY_ATTR { return All(rule.lights.overall.*part); };
    for (int x = 0; x < cutout.width; x += lanes) compare(x, even);
  } else {
    std::array<Light, kMaxGridSide / kCellsPerLight + 1> runs;
    for (int run = 0; run <= (cutout.width - 1) / kCellsPerLight + 1; ++run)
      runs[run] = LightOfRun(rule.lights, cutout, run, row);
    for (int x = 0; x < cutout.width; x += lanes) {
      const Light &from = runs[x / kCellsPerLight], &to = runs[x / kCellsPerLight + 1];
      const Vector along = hn::Mul(hn::Iota(Floats(), x % kCellsPerLight), All(1.0F / kCellsPerLight));
      compare(x, [&](float Light::* part)
                     HWY_ATTR { return hn::MulAdd(along, hn::Sub(All(to.*part), All(from.*part)), All(from.*part)); });
    }
  }
  FindIndices(cutout.width, frame, stage + StageCells::kUnseenPlane * plane, indices);
  Weigh(cutout.width, indices, shot.palette, shot.hints != nullptr ? shot.hints + row * cutout.width : nullptr,
        is_actor.data());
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
    StoreFlags(hn::RebindMask(Integers(), hn::And(has_luma, hn::And(has_chroma, has_hue))), is_actor, x);
  }
}

// The majority of nine removes specks and pinholes without moving a straight outline.
void VoteRow(int width, const CellRow& above, const CellRow& middle, const CellRow& below, std::uint8_t* result) {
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
    hn::StoreU(hn::Min(hn::SaturatedSub(votes, hn::Set(d, 4)), hn::Set(d, 1)), d, result + x);
  }
}

}  // namespace

void SegmentRows(const Shot& shot, std::uint8_t* mask) {
  const Cutout& cutout = shot.cutout;
  YuvRow seen{};
  WordRow indices{};
  std::array<CellRow, 3> rows{};
  const auto classify = [&](int row) HWY_ATTR {
    for (int plane = 0; plane < 3; ++plane) SampleRow(cutout, plane, row, seen[plane].data());
    if (shot.stage != nullptr) {
      CompareWithStage(shot, row, seen, indices, rows[row % 3]);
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
    // A row may run on into the next, but not past the mask.
    const bool has_room = (cutout.height - 1 - row) * cutout.width >= kMaxVectorBytes;
    std::uint8_t* const cells = mask + row * cutout.width;
    VoteRow(cutout.width, rows[above % 3], rows[row % 3], rows[below % 3], has_room ? cells : cleaned.data());
    if (!has_room) std::copy_n(cleaned.begin(), cutout.width, cells);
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
