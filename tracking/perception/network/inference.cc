#include "tracking/perception/network/inference.h"

#include "tracking/perception/network/crop_reader.h"

#include <algorithm>

namespace driftless {
namespace {

std::size_t DenseFloats(const TensorShape& shape, int rows) {
  return static_cast<std::size_t>(rows) * shape.width * shape.channels;
}

void WriteDense(const TensorShape& shape, const LayerRow& row, float* tensor) {
  float* const dense = tensor + DenseFloats(shape, row.index);
  for (int channel = 0; channel < shape.channels; ++channel) {
    const float* const line = row.out + channel / kBlockChannels * BlockFloats(shape) + channel % kBlockChannels;
    for (int x = 0; x < shape.width; ++x) dense[x * shape.channels + channel] = line[x * kBlockChannels];
  }
}

}  // namespace

Inference::Inference(const PackedGraph& packed) : packed_(packed) {
  const LayerGraph& graph = packed.graph;
  const std::vector<Layer>& layers = graph.layers;
  input_.resize(DenseFloats(layers[0].shape, layers[0].shape.height) + kBlockChannels);
  std::vector<float*> places(layers.size());
  for (const std::vector<int>& parts : graph.outputs) {
    std::vector<std::size_t> starts = {0};
    for (const int part : parts)
      starts.push_back(starts.back() + DenseFloats(layers[part].shape, layers[part].shape.height));
    float* const output = outputs_.emplace_back(starts.back()).data();
    for (std::size_t index = 0; index < parts.size(); ++index) places[parts[index]] = output + starts[index];
  }

  // After the rings comes a row of zeros, which is also room for a tile that reads past the last of them.
  const Schedule& schedule = packed.schedule;
  std::size_t floats = 0;
  for (const Layer& layer : layers) floats = std::max(floats, schedule.floats + 2 * RowFloats(layer.shape));
  rings_.resize(floats);
  const auto address = [&](const RowSource& source) {
    const TensorShape& shape = layers[source.layer].shape;
    const Schedule::Ring& ring = schedule.rings[source.layer];
    const bool is_outside = source.row < 0 || source.row >= shape.height;
    return &rings_[(is_outside ? schedule.floats : ring.offset + source.row % ring.rows * RowFloats(shape)) +
                   kMarginPixels * kBlockChannels];
  };
  for (const auto& [layer, first_row, count] : schedule.bands) {
    Band& band = bands_.emplace_back(Band{layer, {}, places[layer]});
    scratch_.resize(std::max<std::size_t>(scratch_.size(), ScratchLevels(layers[layer], count)));
    for (int index = first_row; index < first_row + count; ++index) {
      LayerRow& row = band.rows.emplace_back(LayerRow{index, address({layer, index})});
      if (layer == 0) row.in[0] = &input_[DenseFloats(layers[0].shape, index)];
      std::ranges::transform(SourcesOf(layers[layer], index), row.in.begin(), address);
    }
  }
}

void Inference::Run(const CropReading& crop) {
  ReadCrop(crop, packed_.graph.layers.front().shape.width, input_.data());
  RunOnInput();
}

void Inference::RunOnInput() {
  for (const Band& band : bands_) {
    const Layer& layer = packed_.graph.layers[band.layer];
    ComputeRows(layer, packed_.weights[band.layer], band.rows, scratch_.data());
    if (band.output == nullptr) continue;
    for (const LayerRow& row : band.rows) WriteDense(layer.shape, row, band.output);
  }
}

}  // namespace driftless
