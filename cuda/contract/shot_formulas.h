#pragma once

// The arithmetic that tells whether one cell shows the actor. A mask is the majority of that over 3 x 3 cells, with
// the border's cells repeated.

#include "cuda/contract/formulas.h"
#include "cuda/contract/shot.h"

namespace driftless {

// A shadow keeps the stage's hue, and at least this share of its brightness.
inline constexpr float kDarkestShadow = 0.62F;
// Light that bounces off the actor brightens the stage by up to this share.
inline constexpr float kGlow = 0.06F;
inline constexpr float kEdgeLumaTolerance = 0.3F;
inline constexpr float kEdgeChromaTolerance = 0.08F;
// Strong colours stray further, in shadow above all.
inline constexpr float kChromaShareTolerance = 0.15F;

DRIFTLESS_FORMULA std::uint8_t MeanOfTwo(std::uint8_t a, std::uint8_t b) {
  return static_cast<std::uint8_t>((a + b + 1) >> 1);
}

DRIFTLESS_FORMULA Light Mix(const Light& a, const Light& b, float share_of_b) {
  return {a.gain + share_of_b * (b.gain - a.gain), a.u_shift + share_of_b * (b.u_shift - a.u_shift),
          a.v_shift + share_of_b * (b.v_shift - a.v_shift),
          a.brightest_gain + share_of_b * (b.brightest_gain - a.brightest_gain)};
}

DRIFTLESS_FORMULA Light LightAt(const LightMap& map, Float2 pixel) {
  if (map.local == nullptr) return map.overall;
  const float across = Smaller(Larger(pixel.x * map.places_per_pixel.x - 0.5F, 0), kLightMapSide - 1.001F);
  const float down = Smaller(Larger(pixel.y * map.places_per_pixel.y - 0.5F, 0), kLightMapSide - 1.001F);
  const auto column = static_cast<int>(across);
  const auto row = static_cast<int>(down);
  const Light* upper = map.local + row * kLightMapSide + column;
  const Light* lower = upper + kLightMapSide;
  const float right = across - static_cast<float>(column);
  return Mix(Mix(upper[0], upper[1], right), Mix(lower[0], lower[1], right), down - static_cast<float>(row));
}

// Where a run of kCellsPerLight cells begins.
DRIFTLESS_FORMULA Light LightOfRun(const LightMap& map, const Cutout& cutout, int run, int row) {
  return LightAt(map, {static_cast<float>(cutout.left + run * kCellsPerLight * cutout.step),
                       static_cast<float>(cutout.top) + (static_cast<float>(row) + 0.5F) * cutout.step});
}

// Y above black, and U and V about zero.
struct Yuv {
  float y, u, v;
};

DRIFTLESS_FORMULA Yuv ReadYuv(const std::uint8_t* cell, std::size_t plane_bytes, float black_level) {
  return {cell[0] - black_level, cell[plane_bytes] - 128.0F, cell[2 * plane_bytes] - 128.0F};
}

DRIFTLESS_FORMULA bool DiffersFromStage(Yuv seen, Yuv stage, float edge, const Light& light, const StageRule& rule) {
  const float unlit = Larger(stage.y, 1);
  const float lit = Smaller(unlit * light.gain, rule.white);
  const float luma_tolerance = edge * kEdgeLumaTolerance + rule.tolerances.luma;
  if (seen.y > unlit * light.brightest_gain * (1 + kGlow) + luma_tolerance) return true;
  if (seen.y < Smaller(lit * kDarkestShadow, lit - luma_tolerance)) return true;

  const float shade = Smaller(Larger(seen.y / lit, kDarkestShadow), 1);
  const float u = (stage.u * light.gain + light.u_shift) * shade;
  const float v = (stage.v * light.gain + light.v_shift) * shade;
  return fabsf(seen.u - u) + fabsf(seen.v - v) >
         (fabsf(u) + fabsf(v)) * kChromaShareTolerance + (edge * kEdgeChromaTolerance + rule.tolerances.chroma);
}

DRIFTLESS_FORMULA bool HasColor(Yuv seen, const ColorRange& range) {
  const float along = seen.u * range.hue_u + seen.v * range.hue_v;
  const float across = fabsf(seen.u * range.hue_v - seen.v * range.hue_u);
  return seen.y >= range.min_luma && seen.y <= range.max_luma &&
         along >= seen.y * range.min_saturation + range.min_chroma && along <= range.max_chroma &&
         across <= along * range.hue_slope + range.hue_slack;
}

// Where a shot's cells lie in memory, once sampled.
struct SampledShot {
  const std::uint8_t* seen = nullptr;   // Y, U and V, each of the cutout's size.
  const std::uint8_t* stage = nullptr;  // The cutout's first cell in the StageCells, or null.
  std::size_t stage_stride = 0, stage_plane_bytes = 0;
};

DRIFTLESS_FORMULA int ChromaBin(int level) {
  return ((level < Palette::kLeastChroma  ? Palette::kLeastChroma
           : level > Palette::kMostChroma ? Palette::kMostChroma
                                          : level) -
          Palette::kLeastChroma) >>
         Palette::kChromaShift;
}

// Where a cell's clue and colour lie in a Palette's odds. The shot has a stage.
DRIFTLESS_FORMULA int PaletteIndex(const Shot& shot, const SampledShot& cells, int column, int row) {
  const Cutout& cutout = shot.cutout;
  const std::uint8_t* seen = cells.seen + row * cutout.width + column;
  const std::size_t plane_bytes = static_cast<std::size_t>(cutout.width) * cutout.height;
  const StageRule& rule = shot.stage_rule;
  const int run = column / kCellsPerLight;
  const Light light = Mix(LightOfRun(rule.lights, cutout, run, row), LightOfRun(rule.lights, cutout, run + 1, row),
                          static_cast<float>(column % kCellsPerLight) / kCellsPerLight);
  const std::uint8_t* stage = cells.stage + row * cells.stage_stride + column;
  const bool differs = DiffersFromStage(ReadYuv(seen, plane_bytes, rule.black_level),
                                        ReadYuv(stage, cells.stage_plane_bytes, rule.black_level),
                                        stage[StageCells::kEdgePlane * cells.stage_plane_bytes], light, rule);
  const Clue clue = stage[StageCells::kUnseenPlane * cells.stage_plane_bytes] != 0 ? kStageUnseen
                    : differs                                                      ? kUnlikeStage
                                                                                   : kLikeStage;
  const int hue = ChromaBin(seen[plane_bytes]) * Palette::kChromaBins + ChromaBin(seen[2 * plane_bytes]);
  return clue * Palette::kColors + hue * Palette::kLumaBins + (seen[0] >> Palette::kLumaShift);
}

DRIFTLESS_FORMULA bool ShowsActor(const Shot& shot, const SampledShot& cells, int column, int row) {
  const Cutout& cutout = shot.cutout;
  const int cell = row * cutout.width + column;
  if (cells.stage == nullptr) {
    const std::size_t plane_bytes = static_cast<std::size_t>(cutout.width) * cutout.height;
    return HasColor(ReadYuv(cells.seen + cell, plane_bytes, shot.suit_colors.black_level), shot.suit_colors);
  }
  const int index = PaletteIndex(shot, cells, column, row);
  if (shot.palette == nullptr) return index / Palette::kColors == kUnlikeStage;
  return shot.palette->odds[index] + (shot.hints != nullptr ? shot.hints[cell] : 0) > 0;
}

}  // namespace driftless
