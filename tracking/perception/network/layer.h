#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <vector>

#include "cuda/contract/layers.h"

namespace driftless {

// A tensor's row holds its channels in blocks. A block is a line of pixels, each with kBlockChannels numbers, between
// margins of zeros, so no kernel has an edge to care for.
inline constexpr int kBlockChannels = 8, kMarginPixels = 2, kWidestTile = 8, kTallestFilter = 5;

constexpr int BlocksOf(const TensorShape& shape) { return (shape.channels + kBlockChannels - 1) / kBlockChannels; }
constexpr int TiledWidth(const TensorShape& shape) {
  return (shape.width + kWidestTile - 1) / kWidestTile * kWidestTile;
}
constexpr int BlockFloats(const TensorShape& shape) { return (TiledWidth(shape) + 2 * kMarginPixels) * kBlockChannels; }
constexpr int RowFloats(const TensorShape& shape) { return BlocksOf(shape) * BlockFloats(shape); }

// A convolution makes a panel of this many blocks at once.
inline constexpr int kPanelBlocks = 2;
// It reads a line of input for each tap and block, and takes the line's channels in pairs.
constexpr int LinesOf(const LayerRule& layer) { return layer.filter * layer.filter * BlocksOf(layer.input_shape); }
constexpr int PairsInLine(const LayerRule& layer) { return kBlockChannels / (layer.input_shape.channels <= 4 ? 4 : 2); }

// A layer's weights, as the kernels read them. A convolution multiplies 16-bit integers, of which an instruction takes
// twice as many as of floats.
struct PackedWeights {
  std::vector<float> biases;
  std::vector<float> depthwise;      // By block, tap and channel.
  std::vector<std::int16_t> levels;  // By panel, line, pair, output channel and the pair's two.
  std::vector<float> units;          // What a level is worth, for each output channel.
  float input_range = 0;             // In levels. Within it no sum can overflow.
};

// One row to compute, and those that it reads. Each points at its first pixel, past the margin.
struct LayerRow {
  int index;
  float* out;
  std::array<const float*, kTallestFilter> in;
};

constexpr int ScratchLevels(const LayerRule& layer, int rows) {
  return layer.kind == Layer::Kind::kConvolution ? rows * TiledWidth(layer.shape) * LinesOf(layer) * kBlockChannels : 0;
}

// The input layer reads dense pixels, and up to a block past them.
void ComputeRows(const Layer& layer, const PackedWeights& weights, std::span<const LayerRow> rows,
                 std::int16_t* scratch);

}  // namespace driftless
