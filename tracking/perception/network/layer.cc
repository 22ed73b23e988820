// GCC would otherwise copy each sum to another register in every turn of the innermost loop.
#ifndef __clang__
#pragma GCC optimize("no-tree-pre")
#endif

#include "tracking/perception/network/layer.h"

#include <algorithm>
#include <cstring>

#include "tracking/simd.h"

// A block is no wider than AVX2.
#define HWY_DISABLED_TARGETS ((HWY_AVX2 - 1) | DRIFTLESS_SCALABLE_TARGETS)
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "tracking/perception/network/layer.cc"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace driftless::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;

using Floats = hn::CappedTag<float, kBlockChannels>;
using Vector = hn::Vec<Floats>;
using Rows = std::span<const LayerRow>;
constexpr Floats kFloats;
constexpr int kLanes = hn::MaxLanes(kFloats);

HWY_INLINE Vector At(const float* line, int pixel) { return hn::LoadU(kFloats, line + pixel * kBlockChannels); }

HWY_INLINE void Put(Vector value, float* line, int pixel) { hn::StoreU(value, kFloats, line + pixel * kBlockChannels); }

// Calls `make` with where each vector of a block's channels begins, in a row that is written and in one that is read.
template <typename Make>
HWY_INLINE void ForEachLine(const Layer& layer, Make make) {
  const int out_floats = BlockFloats(layer.shape), in_floats = BlockFloats(layer.input_shape);
  for (int block = 0; block < BlocksOf(layer.shape); ++block) {
    for (int lane = 0; lane < kBlockChannels; lane += kLanes) make(block * out_floats + lane, block * in_floats + lane);
  }
}

// Of the 16-bit input of a convolution: a tile holds this many pixels of each line in turn.
constexpr int kTilePixels = 4;
using Integers = hn::RebindToSigned<Floats>;
using Sums = hn::Vec<Integers>;

#if HWY_TARGET == HWY_SCALAR
HWY_INLINE const std::int16_t* Pairs(const std::int16_t* levels) { return levels; }
HWY_INLINE const std::int16_t* PairInAll(const std::int16_t* levels) { return levels; }
HWY_INLINE void AddProducts(const std::int16_t* a, const std::int16_t* b, Sums& sum, Sums& /*more*/) {
  sum = hn::Add(sum, hn::Set(Integers(), a[0] * b[0] + a[1] * b[1]));
}
HWY_INLINE Sums Total(Sums sum, Sums /*more*/) { return sum; }
#else
using Levels = hn::Repartition<std::int16_t, Floats>;
HWY_INLINE hn::Vec<Levels> Pairs(const std::int16_t* levels) { return hn::LoadU(Levels(), levels); }
HWY_INLINE hn::Vec<Levels> PairInAll(const std::int16_t* levels) {
  std::int32_t pair = 0;
  std::memcpy(&pair, levels, sizeof(pair));
  return hn::BitCast(Levels(), hn::Set(Integers(), pair));
}
HWY_INLINE void AddProducts(hn::Vec<Levels> a, hn::Vec<Levels> b, Sums& sum, Sums& more) {
  sum = hn::ReorderWidenMulAccumulate(Integers(), a, b, sum, more);
}
HWY_INLINE Sums Total(Sums sum, Sums more) { return hn::RearrangeToOddPlusEven(sum, more); }
#endif

float LargestInput(const Layer& layer, Rows rows) {
  Vector largest[kTilePixels];
  for (Vector& it : largest) it = hn::Set(kFloats, 1e-20F);
  const int block_floats = BlockFloats(layer.input_shape), floats = TiledWidth(layer.input_shape) * kBlockChannels;
  for (const LayerRow& row : rows) {
    for (const float* in : std::span(row.in).first(layer.filter)) {
      for (int block = 0; block < BlocksOf(layer.input_shape); ++block, in += block_floats) {
        for (int at = 0; at < floats; at += kTilePixels * kLanes) {
          for (int index = 0; index < kTilePixels; ++index)
            largest[index] = hn::Max(largest[index], hn::Abs(At(in + at + index * kLanes, 0)));
        }
      }
    }
  }
  for (const Vector& it : largest) largest[0] = hn::Max(largest[0], it);
  return hn::GetLane(hn::MaxOfLanes(kFloats, largest[0]));
}

void Quantise(const Layer& layer, Rows rows, float levels_per_unit, std::int16_t* levels) {
  // A sum with this has the nearest integer in its last bits.
  const Vector rounder = hn::Set(kFloats, 0x1.8p23F), scale = hn::Set(kFloats, levels_per_unit);
  const hn::Rebind<std::int16_t, Floats> narrow;
  const int blocks = BlocksOf(layer.input_shape), block_floats = BlockFloats(layer.input_shape);
  const int filter = layer.filter, stride = layer.stride, padding = layer.padding, width = layer.shape.width;
  for (const LayerRow& row : rows) {
    for (int x = 0; x < width; x += kTilePixels) {
      for (int tap = 0; tap < filter * filter; ++tap) {
        const float* in = row.in[tap / filter] + (x * stride + tap % filter - padding) * kBlockChannels;
        for (int block = 0; block < blocks; ++block, in += block_floats) {
          for (int at = 0; at < kTilePixels * kBlockChannels; at += kLanes, levels += kLanes) {
            const Vector sum = hn::MulAdd(At(in + at % kBlockChannels, at / kBlockChannels * stride), scale, rounder);
            hn::StoreU(hn::DemoteTo(narrow, hn::Sub(hn::BitCast(Integers(), sum), hn::BitCast(Integers(), rounder))),
                       narrow, levels);
          }
        }
      }
    }
  }
}

struct Panel {
  int first_channel;
  const std::int16_t* input;
  float input_unit;
};

template <int kBlocks, int kPairs>
void ConvolvePanel(const Layer& layer, const PackedWeights& packed, Rows rows, const Panel& panel) {
  const int lines = LinesOf(layer), width = layer.shape.width, out_floats = BlockFloats(layer.shape);
  const int block_index = panel.first_channel / kBlockChannels, lane = panel.first_channel % kBlockChannels;
  const std::int16_t* const first_weights = &packed.levels[2 * (block_index * kBlockChannels * lines * kPairs + lane)];
  const float* const biases = &packed.biases[panel.first_channel];
  const float bounds[2] = {layer.least, layer.most};
  float units[kBlocks * kBlockChannels];
  for (int block = 0; block < kBlocks; ++block)
    Put(hn::Mul(At(&packed.units[panel.first_channel], block), hn::Set(kFloats, panel.input_unit)), units, block);
  const std::int16_t* in = panel.input;
  for (const LayerRow& row : rows) {
    float* const out = row.out + block_index * out_floats + lane;
    for (int x = 0; x < width; x += kTilePixels) {
      Sums sums[kBlocks][kTilePixels], more[kBlocks][kTilePixels];
      for (int block = 0; block < kBlocks; ++block) {
        for (int pixel = 0; pixel < kTilePixels; ++pixel)
          sums[block][pixel] = more[block][pixel] = hn::Zero(Integers());
      }
      const std::int16_t* weights = first_weights;
      for (int line = 0; line < lines; ++line, in += kTilePixels * kBlockChannels) {
#pragma GCC unroll 1
        for (int pair = 0; pair < kPairs; ++pair, weights += 2 * kBlocks * kBlockChannels) {
          for (int pixel = 0; pixel < kTilePixels; ++pixel) {
            const auto seen = PairInAll(in + pixel * kBlockChannels + 2 * pair);
            for (int block = 0; block < kBlocks; ++block)
              AddProducts(seen, Pairs(weights + 2 * block * kBlockChannels), sums[block][pixel], more[block][pixel]);
          }
        }
      }
      for (int block = 0; block < kBlocks; ++block) {
        for (int pixel = 0; pixel < kTilePixels; ++pixel) {
          const Vector sum = hn::ConvertTo(kFloats, Total(sums[block][pixel], more[block][pixel]));
          Put(hn::Clamp(hn::MulAdd(sum, At(units, block), At(biases, block)), hn::Set(kFloats, bounds[0]),
                        hn::Set(kFloats, bounds[1])),
              out + block * out_floats, x + pixel);
        }
      }
    }
  }
}

template <int kPairs>
void Convolve(const Layer& layer, const PackedWeights& packed, Rows rows, std::int16_t* scratch) {
  const float unit = LargestInput(layer, rows) / packed.input_range;
  Quantise(layer, rows, 1 / unit, scratch);
  for (int first = 0; first < BlocksOf(layer.shape); first += kPanelBlocks) {
    const auto convolve =
        first + kPanelBlocks <= BlocksOf(layer.shape) ? ConvolvePanel<kPanelBlocks, kPairs> : ConvolvePanel<1, kPairs>;
    for (int lane = 0; lane < kBlockChannels; lane += kLanes)
      convolve(layer, packed, rows, {first * kBlockChannels + lane, scratch, unit});
  }
}

template <int kStride>
void ConvolveDepthwise(const Layer& layer, const PackedWeights& packed, Rows rows) {
  const int filter = layer.filter, width = layer.shape.width;
  const int in_floats = BlockFloats(layer.input_shape), out_floats = BlockFloats(layer.shape);
  const Vector least = hn::Set(kFloats, layer.least), most = hn::Set(kFloats, layer.most);
  for (int channel = 0; channel < layer.shape.channels; channel += kLanes) {
    const int block = channel / kBlockChannels, lane = channel % kBlockChannels;
    const float* const weights = &packed.depthwise[block * kBlockChannels * filter * filter + lane];
    const int in_at = block * in_floats + lane - layer.padding * kBlockChannels;
    for (const LayerRow& row : rows) {
      float* const out = row.out + block * out_floats + lane;
      for (int x = 0; x < width; x += kWidestTile) {
        Vector sums[kWidestTile];
        for (Vector& sum : sums) sum = At(&packed.biases[channel], 0);
        for (int down = 0; down < filter; ++down) {
          const float* in = row.in[down] + in_at + x * kStride * kBlockChannels;
          for (int across = 0; across < filter; ++across, in += kBlockChannels) {
            const Vector weight = At(weights, down * filter + across);
            for (int pixel = 0; pixel < kWidestTile; ++pixel)
              sums[pixel] = hn::MulAdd(At(in, pixel * kStride), weight, sums[pixel]);
          }
        }
        for (int pixel = 0; pixel < kWidestTile; ++pixel) Put(hn::Clamp(sums[pixel], least, most), out, x + pixel);
      }
    }
  }
}

// The whole block, as what another tensor has left there would count towards the largest input.
void ReadInput(const Layer& layer, const LayerRow& row) {
  const int width = layer.shape.width, channels = layer.shape.channels;
  for (int lane = 0; lane < kBlockChannels; lane += kLanes) {
    for (int x = 0; x < width; ++x) Put(At(row.in[0] + x * channels + lane, 0), row.out + lane, x);
  }
}

void Add(const Layer& layer, const LayerRow& row) {
  const Vector least = hn::Set(kFloats, layer.least), most = hn::Set(kFloats, layer.most);
  ForEachLine(layer, [&, row, width = layer.shape.width](int out, int in) HWY_ATTR {
    for (int x = 0; x < width; ++x)
      Put(hn::Clamp(hn::Add(At(row.in[0] + in, x), At(row.in[1] + in, x)), least, most), row.out + out, x);
  });
}

void MaxPool(const Layer& layer, const LayerRow& row) {
  ForEachLine(layer, [&](int out, int in) HWY_ATTR {
    const auto column = [&](int x) HWY_ATTR { return hn::Max(At(row.in[0] + in, x), At(row.in[1] + in, x)); };
    for (int x = 0; x < layer.shape.width; ++x) Put(hn::Max(column(2 * x), column(2 * x + 1)), row.out + out, x);
  });
}

HWY_INLINE Vector Between(Vector near, Vector far) {
  return hn::MulAdd(hn::Sub(far, near), hn::Set(kFloats, 0.25F), near);
}

// Bilinear. The nearer row comes first.
void Double(const Layer& layer, const LayerRow& row) {
  ForEachLine(layer, [row, width = layer.input_shape.width](int out, int in) HWY_ATTR {
    const auto column = [&](int x) HWY_ATTR { return Between(At(row.in[0] + in, x), At(row.in[1] + in, x)); };
    Vector before = column(0), here = before;
    for (int x = 0; x < width; ++x) {
      const Vector after = column(std::min(x + 1, width - 1));
      Put(Between(here, before), row.out + out, 2 * x);
      Put(Between(here, after), row.out + out, 2 * x + 1);
      before = here;
      here = after;
    }
  });
}

void DepthToSpace(const Layer& layer, const LayerRow& row) {
  const int quarter = RowFloats(layer.input_shape) / 4;
  ForEachLine(layer, [&](int out, int in) HWY_ATTR {
    for (int x = 0; x < layer.shape.width; ++x)
      Put(At(row.in[0] + in + (row.index % 2 * 2 + x % 2) * quarter, x / 2), row.out + out, x);
  });
}

void ClearMargins(const Layer& layer, const LayerRow& row) {
  const int width = layer.shape.width, tiled_width = TiledWidth(layer.shape);
  ForEachLine(layer, [=](int out, int /*in*/) HWY_ATTR {
    for (int x = 0; x < kMarginPixels; ++x) {
      Put(hn::Zero(kFloats), row.out + out, x - kMarginPixels);
      Put(hn::Zero(kFloats), row.out + out, x + tiled_width);
    }
    for (int x = width; x < tiled_width; ++x) Put(hn::Zero(kFloats), row.out + out, x);
  });
}

}  // namespace

void ComputeLayerRows(const Layer& layer, const PackedWeights& packed, std::span<const LayerRow> rows,
                      std::int16_t* scratch) {
  const auto each = [&](auto make) {
    for (const LayerRow& row : rows) make(layer, row);
  };
  switch (layer.kind) {
    case Layer::Kind::kConvolution:
      (PairsInLine(layer) == 2 ? Convolve<2> : Convolve<4>)(layer, packed, rows, scratch);
      break;
    case Layer::Kind::kDepthwise:
      (layer.stride == 1 ? ConvolveDepthwise<1> : ConvolveDepthwise<2>)(layer, packed, rows);
      break;
    case Layer::Kind::kInput:
      each(ReadInput);
      break;
    case Layer::Kind::kAdd:
      each(Add);
      break;
    case Layer::Kind::kMaxPool:
      each(MaxPool);
      break;
    case Layer::Kind::kDouble:
      each(Double);
      break;
    case Layer::Kind::kDepthToSpace:
      each(DepthToSpace);
      break;
  }
  each(ClearMargins);
}

}  // namespace driftless::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace driftless {

HWY_EXPORT(ComputeLayerRows);

void ComputeRows(const Layer& layer, const PackedWeights& weights, std::span<const LayerRow> rows,
                 std::int16_t* scratch) {
  HWY_DYNAMIC_DISPATCH(ComputeLayerRows)(layer, weights, rows, scratch);
}

}  // namespace driftless
#endif
