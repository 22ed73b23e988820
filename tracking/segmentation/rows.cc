#include "tracking/segmentation/rows.h"

#include <algorithm>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "tracking/segmentation/rows.cc"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace driftless::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;
using Bytes = hn::CappedTag<std::uint8_t, kMaxVectorBytes>;
using Floats = hn::CappedTag<float, kMaxVectorBytes / 4>;
using Vector = hn::Vec<Floats>;

// A shadow keeps the stage's hue, and at least this share of its brightness.
constexpr float kDarkestShadow = 0.62F;
// Light that bounces off the actor brightens the stage by up to this share.
constexpr float kGlow = 0.06F;
constexpr float kEdgeLumaTolerance = 0.3F;
constexpr float kEdgeChromaTolerance = 0.08F;
// Strong colours stray further, in shadow above all.
constexpr float kChromaShareTolerance = 0.15F;

HWY_INLINE Vector All(float value) { return hn::Set(Floats(), value); }

HWY_INLINE Vector LoadLevels(const CellRow& row, int x, float zero) {
  const hn::RebindToSigned<Floats> integers;
  const hn::Rebind<std::uint8_t, Floats> bytes;
  return hn::Sub(hn::ConvertTo(Floats(), hn::PromoteTo(integers, hn::LoadU(bytes, &row[x]))), All(zero));
}

HWY_INLINE void StoreFlags(hn::Mask<Floats> flags, CellRow& row, int x) {
  const hn::RebindToSigned<Floats> integers;
  const hn::Rebind<std::uint8_t, Floats> bytes;
  hn::StoreU(hn::DemoteTo(bytes, hn::IfThenElseZero(hn::RebindMask(integers, flags), hn::Set(integers, 1))), bytes,
             &row[x]);
}

}  // namespace

// The mean of the 2 x 2 pixels at every `step`. The decoder's rows have no spare room, hence the scalar tail.
void AverageBlocks(const std::uint8_t* upper, const std::uint8_t* lower, int step, int count, std::uint8_t* cells) {
  const Bytes d;
  const int lanes = static_cast<int>(hn::Lanes(d));
  int x = 0;
  const auto store = [&](auto a, auto b, auto c, auto e) HWY_ATTR {
    hn::StoreU(hn::AverageRound(hn::AverageRound(a, b), hn::AverageRound(c, e)), d, cells + x);
  };
  for (; step == 2 && x + lanes <= count; x += lanes) {
    hn::Vec<Bytes> a, b, c, e;
    hn::LoadInterleaved2(d, upper + 2 * x, a, b);
    hn::LoadInterleaved2(d, lower + 2 * x, c, e);
    store(a, b, c, e);
  }
  // A vector reaches a pixel past its last cell, so it must not be the row's last.
  for (; step == 4 && x + lanes < count; x += lanes) {
    hn::Vec<Bytes> a, b, c, e, third, fourth;
    hn::LoadInterleaved4(d, upper + 4 * x, a, b, third, fourth);
    hn::LoadInterleaved4(d, lower + 4 * x, c, e, third, fourth);
    store(a, b, c, e);
  }
  for (; x < count; ++x) {
    const int at = x * step;
    cells[x] = ((upper[at] + upper[at + 1] + 1) / 2 + (lower[at] + lower[at + 1] + 1) / 2 + 1) / 2;
  }
}

void DoubleUp(const std::uint8_t* pixels, int count, std::uint8_t* cells) {
  const Bytes d;
  const int lanes = static_cast<int>(hn::Lanes(d));
  int x = 0;
  for (; x + 2 * lanes <= count; x += 2 * lanes) {
    const auto values = hn::LoadU(d, pixels + x / 2);
    hn::StoreInterleaved2(values, values, d, cells + x);
  }
  for (; x < count; ++x) cells[x] = pixels[x / 2];
}

void CompareRows(int width, const YuvRow& frame, const StageRow& stage, ColorEncoding encoding,
                 const Tolerances& tolerances, CellRow& is_actor) {
  const YuvRow& background = stage.colors;
  const auto black = static_cast<float>(encoding.black_level());
  const Vector white = All(encoding.full_range ? 255 : 219);
  for (int x = 0; x < width; x += hn::Lanes(Floats())) {
    const Light* ends = &stage.lights[x / kCellsPerLight];
    const Vector along = hn::Mul(hn::Iota(Floats(), x % kCellsPerLight), All(1.0F / kCellsPerLight));
    const auto light = [&](float Light::* part) HWY_ATTR {
      return hn::MulAdd(along, All(ends[1].*part - ends[0].*part), All(ends[0].*part));
    };
    const Vector gain = light(&Light::gain);
    const Vector edge = LoadLevels(stage.edges, x, 0);
    const Vector luma = LoadLevels(frame[0], x, black);
    const Vector unlit_luma = hn::Max(LoadLevels(background[0], x, black), All(1));
    const Vector stage_luma = hn::Min(hn::Mul(unlit_luma, gain), white);
    const Vector luma_tolerance = hn::MulAdd(edge, All(kEdgeLumaTolerance), All(tolerances.luma));
    const Vector brightest = hn::Mul(unlit_luma, light(&Light::brightest_gain));
    const auto brighter = hn::Gt(luma, hn::MulAdd(brightest, All(1 + kGlow), luma_tolerance));
    const auto darker =
        hn::Lt(luma, hn::Min(hn::Mul(stage_luma, All(kDarkestShadow)), hn::Sub(stage_luma, luma_tolerance)));

    const Vector shade = hn::Min(hn::Max(hn::Div(luma, stage_luma), All(kDarkestShadow)), All(1));
    const Vector stage_u = hn::Mul(hn::MulAdd(LoadLevels(background[1], x, 128), gain, light(&Light::u_shift)), shade);
    const Vector stage_v = hn::Mul(hn::MulAdd(LoadLevels(background[2], x, 128), gain, light(&Light::v_shift)), shade);
    const Vector tint =
        hn::Add(hn::AbsDiff(LoadLevels(frame[1], x, 128), stage_u), hn::AbsDiff(LoadLevels(frame[2], x, 128), stage_v));
    const Vector chroma_tolerance = hn::MulAdd(hn::Add(hn::Abs(stage_u), hn::Abs(stage_v)), All(kChromaShareTolerance),
                                               hn::MulAdd(edge, All(kEdgeChromaTolerance), All(tolerances.chroma)));
    StoreFlags(hn::Or(hn::Or(brighter, darker), hn::Gt(tint, chroma_tolerance)), is_actor, x);
  }
}

void MatchColor(int width, const YuvRow& frame, const ColorRange& range, CellRow& is_actor) {
  for (int x = 0; x < width; x += hn::Lanes(Floats())) {
    const Vector luma = LoadLevels(frame[0], x, range.black_level);
    const Vector u = LoadLevels(frame[1], x, 128);
    const Vector v = LoadLevels(frame[2], x, 128);
    const Vector along = hn::MulAdd(u, All(range.hue_u), hn::Mul(v, All(range.hue_v)));
    const Vector across = hn::Abs(hn::MulSub(u, All(range.hue_v), hn::Mul(v, All(range.hue_u))));
    const auto has_luma = hn::And(hn::Ge(luma, All(range.min_luma)), hn::Le(luma, All(range.max_luma)));
    const auto has_chroma = hn::And(hn::Ge(along, hn::MulAdd(luma, All(range.min_saturation), All(range.min_chroma))),
                                    hn::Le(along, All(range.max_chroma)));
    const auto has_hue = hn::Le(across, hn::MulAdd(along, All(range.hue_slope), All(range.hue_slack)));
    StoreFlags(hn::And(has_luma, hn::And(has_chroma, has_hue)), is_actor, x);
  }
}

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

}  // namespace driftless::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
#include "tracking/segmentation/mask.h"

namespace driftless {

HWY_EXPORT(AverageBlocks);
HWY_EXPORT(DoubleUp);
HWY_EXPORT(CompareRows);
HWY_EXPORT(MatchColor);
HWY_EXPORT(VoteRow);

namespace {

// `left`, `top` and `step` are in the plane's own pixels. Cells larger than 2 x 2 read only their middle.
void SampleCells(const PlaneView& plane, int left, int top, int step, int count, CellRow& cells) {
  if (step == 1) {
    std::copy_n(plane.row(top) + left, count, cells.begin());
    return;
  }
  const int inset = step / 2 - 1;
  HWY_DYNAMIC_DISPATCH(AverageBlocks)
  (plane.row(top + inset) + left + inset, plane.row(top + inset + 1) + left + inset, step, count, cells.data());
}

}  // namespace

void SampleRow(const PlaneView& plane, const Window& window, int row, CellRow& cells) {
  SampleCells(plane, window.left, window.top + row * window.step, window.step, window.width, cells);
}

void SampleRow(const FrameView& frame, const Window& window, int row, YuvRow& cells) {
  SampleRow(frame.planes[0], window, row, cells[0]);
  const int left = window.left / 2;
  const int top = (window.top + row * window.step) / 2;
  for (const int plane : {1, 2}) {
    if (window.step == 1) {
      HWY_DYNAMIC_DISPATCH(DoubleUp)(frame.planes[plane].row(top) + left, window.width, cells[plane].data());
    } else {
      SampleCells(frame.planes[plane], left, top, window.step / 2, window.width, cells[plane]);
    }
  }
}

void DiffersFromBackground(int width, const YuvRow& frame, const StageRow& stage, ColorEncoding encoding,
                           const Tolerances& tolerances, CellRow& is_actor) {
  HWY_DYNAMIC_DISPATCH(CompareRows)(width, frame, stage, encoding, tolerances, is_actor);
}

void HasColor(int width, const YuvRow& frame, const ColorRange& range, CellRow& is_actor) {
  HWY_DYNAMIC_DISPATCH(MatchColor)(width, frame, range, is_actor);
}

void MajorityOfNine(int width, const CellRow& above, const CellRow& middle, const CellRow& below, CellRow& result) {
  HWY_DYNAMIC_DISPATCH(VoteRow)(width, above, middle, below, result);
}

}  // namespace driftless
#endif
