#pragma once

// The SIMD loops of segmentation. Each handles one row of a window.

#include <array>
#include <cstdint>

#include "cuda/contract/types.h"
#include "motion/frame_view.h"
#include "tracking/segmentation/light.h"
#include "tracking/simd.h"

namespace driftless {

struct Window;

using CellRow = std::array<std::uint8_t, kMaxGridSide + 2 * kMaxVectorBytes>;
using YuvRow = std::array<CellRow, 3>;

// One value a cell, from a plane of the picture's full size.
void SampleRow(const PlaneView& plane, const Window& window, int row, CellRow& cells);
void SampleRow(const FrameView& frame, const Window& window, int row, YuvRow& cells);

inline constexpr int kCellsPerLight = kMaxVectorBytes / 4;

// What the empty stage should look like.
struct StageRow {
  YuvRow colors;  // In the background.
  CellRow edges;  // Its local contrast, where compression and a trembling camera make false differences.
  std::array<Light, kMaxGridSide / kCellsPerLight + 1>
      lights;  // Where each run of that many cells begins, and the last ends.
};

void DiffersFromBackground(int width, const YuvRow& frame, const StageRow& stage, ColorEncoding encoding,
                           const Tolerances& tolerances, CellRow& is_actor);

// The colours that a suit takes under changing light: a wedge around its hue, between two brightnesses.
struct ColorRange {
  float black_level = 0;
  float min_luma = 0, max_luma = 0;  // Above black.
  float hue_u = 1, hue_v = 0;        // A unit vector.
  float min_chroma = 0;              // Along the hue.
  float min_saturation = 0;          // The same, over luma.
  float max_chroma = 0;
  float hue_slack = 0, hue_slope = 0;  // Chroma across the hue may be hue_slack + hue_slope * chroma along it.
};

void HasColor(int width, const YuvRow& frame, const ColorRange& range, CellRow& is_actor);

// Removes specks and pinholes without moving a straight outline.
void MajorityOfNine(int width, const CellRow& above, const CellRow& middle, const CellRow& below, CellRow& result);

}  // namespace driftless
