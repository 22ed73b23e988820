#pragma once

#include "cuda/contract/layers.h"

namespace driftless {

// Each layer as its definition has it.
class ReferenceNetwork final : public NetworkRunner {
 public:
  explicit ReferenceNetwork(LayerGraph graph) : graph_(std::move(graph)) {}

  void Run(const CropReading& crop) override;
  std::span<const float> output(int index) const override { return outputs_[index]; }

 private:
  LayerGraph graph_;
  std::vector<std::vector<float>> outputs_;
};

// Has every kind of layer, with random weights. `blocks` of three convolutions make up its middle.
LayerGraph TrialGraph(int side, int blocks);

}  // namespace driftless
