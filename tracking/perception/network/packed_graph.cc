#include "tracking/perception/network/packed_graph.h"

#include <Eigen/Core>
#include <algorithm>
#include <cstring>

namespace driftless {
namespace {

constexpr float kMostLevel = 32767, kMostSum = 2.1e9F;

void PackConvolution(const Layer& layer, PackedWeights& packed) {
  const std::vector<float> weights = layer.read_weights();
  const int depth = layer.input_shape.channels, taps = layer.filter * layer.filter, terms = taps * depth;
  const int pairs_in_tap = BlocksOf(layer.input_shape) * PairsInLine(layer);
  const int channels = BlocksOf(layer.shape) * kBlockChannels, panel_channels = kPanelBlocks * kBlockChannels;
  // The bits of a sum are shared about evenly between the inputs and the weights.
  packed.input_range = std::min(kMostLevel, std::floor(std::sqrt(4 * kMostSum / static_cast<float>(terms))));
  packed.levels.resize(static_cast<std::size_t>(channels) * taps * pairs_in_tap * 2);
  packed.units.resize(channels);
  std::vector<std::int16_t> levels(2 * pairs_in_tap);
  for (int channel = 0; channel < layer.shape.channels; ++channel) {
    const Eigen::Map<const Eigen::ArrayXf> own(&weights[channel * terms], terms);
    const float room = kMostSum / packed.input_range - static_cast<float>(terms);  // Less what rounding may add.
    const float unit = std::max({own.abs().maxCoeff() / kMostLevel, own.abs().sum() / room, 1e-20F});
    packed.units[channel] = unit;
    const int first = channel / panel_channels * panel_channels, width = std::min(panel_channels, channels - first);
    std::int16_t* pair = &packed.levels[2 * (first * taps * pairs_in_tap + channel - first)];
    for (int tap = 0; tap < taps; ++tap) {
      std::transform(
          own.data() + tap * depth, own.data() + (tap + 1) * depth, levels.begin(),
          [per_unit = 1 / unit](float weight) {
            return static_cast<std::int16_t>(static_cast<int>(weight * per_unit + std::copysign(0.5F, weight)));
          });
      for (int index = 0; index < pairs_in_tap; ++index, pair += 2 * width)
        std::memcpy(pair, &levels[2 * index], 2 * sizeof(std::int16_t));
    }
  }
}

void PackDepthwise(const Layer& layer, PackedWeights& packed) {
  const std::vector<float> weights = layer.read_weights();
  const int channels = layer.shape.channels, taps = layer.filter * layer.filter;
  for (int first = 0; first < channels; first += kBlockChannels) {
    for (int tap = 0; tap < taps; ++tap)
      std::copy_n(&weights[tap * channels + first], kBlockChannels, std::back_inserter(packed.depthwise));
  }
}

}  // namespace

PackedGraph::PackedGraph(const LayerGraph& given) : graph(given), schedule(given) {
  for (const Layer& layer : graph.layers) {
    PackedWeights& packed = weights.emplace_back(PackedWeights{layer.biases});
    packed.biases.resize(static_cast<std::size_t>(BlocksOf(layer.shape)) * kBlockChannels);
    if (layer.kind == Layer::Kind::kConvolution) PackConvolution(layer, packed);
    if (layer.kind == Layer::Kind::kDepthwise) PackDepthwise(layer, packed);
  }
}

}  // namespace driftless
