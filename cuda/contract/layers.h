#pragma once

// A convolutional network, as both back ends are given it.

#include <functional>
#include <span>
#include <vector>

#include "cuda/contract/crop.h"
#include "cuda/contract/layer_rule.h"

namespace driftless {

struct Layer : LayerRule {
  std::vector<int> inputs;  // Earlier layers.
  // A convolution's go by output channel, tap and input channel; a depthwise one's by tap and channel. Each back end
  // keeps them in an order of its own, so they are not kept here too.
  std::function<std::vector<float>()> read_weights;
  std::vector<float> biases;
};

struct LayerGraph {
  std::vector<Layer> layers;  // The first is the input: a square of RGB.
  // For each output, the layers whose values lie end to end in it.
  std::vector<std::vector<int>> outputs;
};

// Writes a network's input from the host's planes.
using CropReader = void (*)(const CropReading& crop, int side, float* rgb);

class NetworkRunner {
 public:
  virtual ~NetworkRunner() = default;

  virtual void Run(const CropReading& crop) = 0;
  // Of the last run. Tensors go row by row, with a pixel's channels together.
  virtual std::span<const float> output(int index) const = 0;
};

}  // namespace driftless
