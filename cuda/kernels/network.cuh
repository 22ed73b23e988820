#pragma once

// A network's input and layers, with a thread for each value.

#include "cuda/kernels/launches.h"
#include "cuda/kernels/warp.cuh"

namespace driftless {

__global__ void __launch_bounds__(kBlockThreads) SampleCrop(const CropReading* crop, int side, float* rgb) {
  const SpacedPlane planes[3] = {PlaneOf(crop->on_device, 0), PlaneOf(crop->on_device, 1), PlaneOf(crop->on_device, 2)};
  for (int pixel = ThreadInJob(); pixel < side * side; pixel += ThreadsInJob())
    ReadCropPixel(*crop, planes, pixel % side, pixel / side, rgb + 3 * pixel);
}

// A warp mostly makes channels of one pixel, so it reads each input once, and its weights side by side.
__device__ inline float Filtered(const DeviceLayer& layer, int x, int y, int channel) {
  const LayerRule& rule = layer.rule;
  const TensorShape& in = rule.input_shape;
  const bool is_depthwise = rule.kind == LayerRule::Kind::kDepthwise;
  const int depth = is_depthwise ? 1 : in.channels, channels = rule.shape.channels;
  const int left = x * rule.stride - rule.padding, top = y * rule.stride - rule.padding;
  float sum = layer.biases[channel];
  for (int row = max(top, 0); row < min(top + rule.filter, in.height); ++row) {
    for (int column = max(left, 0); column < min(left + rule.filter, in.width); ++column) {
      const float* values = layer.input + (row * in.width + column) * in.channels + (is_depthwise ? channel : 0);
      const float* weights = layer.weights + ((row - top) * rule.filter + column - left) * depth * channels + channel;
      for (int term = 0; term < depth; ++term) sum += values[term] * weights[term * channels];
    }
  }
  return sum;
}

__device__ inline float LayerValue(const DeviceLayer& layer, int index) {
  const TensorShape &out = layer.rule.shape, &in = layer.rule.input_shape;
  const int channel = index % out.channels, x = index / out.channels % out.width, y = index / out.channels / out.width;
  const auto at = [&](int column, int row) { return layer.input[(row * in.width + column) * in.channels + channel]; };
  const LayerRule::Kind kind = layer.rule.kind;
  if (kind == LayerRule::Kind::kAdd) return layer.input[index] + layer.second_input[index];
  if (kind == LayerRule::Kind::kMaxPool)
    return Larger(Larger(at(2 * x, 2 * y), at(2 * x + 1, 2 * y)),
                  Larger(at(2 * x, 2 * y + 1), at(2 * x + 1, 2 * y + 1)));
  if (kind == LayerRule::Kind::kDepthToSpace)
    return layer.input[(y / 2 * in.width + x / 2) * in.channels + (y % 2 * 2 + x % 2) * out.channels + channel];
  if (kind != LayerRule::Kind::kDouble) return Filtered(layer, x, y, channel);
  const auto farther = [](int place, int size) { return min(max(place / 2 + place % 2 * 2 - 1, 0), size - 1); };
  const auto along = [&](int row) { return 0.75F * at(x / 2, row) + 0.25F * at(farther(x, in.width), row); };
  return 0.75F * along(y / 2) + 0.25F * along(farther(y, in.height));
}

__global__ void __launch_bounds__(kBlockThreads) ComputeLayer(const DeviceLayer* given) {
  const DeviceLayer layer = *given;
  for (int index = ThreadInJob(); index < layer.rule.shape.size(); index += ThreadsInJob())
    layer.output[index] = Smaller(Larger(LayerValue(layer, index), layer.rule.least), layer.rule.most);
}

}  // namespace driftless
