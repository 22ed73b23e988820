#include "cuda/checks/reference_network.h"

#include <algorithm>
#include <utility>

#include "cuda/contract/random.h"

namespace driftless {
namespace {

using Kind = Layer::Kind;
using Values = std::vector<float>;

struct Tensor {
  float At(int x, int y, int channel) const {
    const bool is_within = x >= 0 && y >= 0 && x < shape.width && y < shape.height;
    return is_within ? values[(y * shape.width + x) * shape.channels + channel] : 0;
  }

  TensorShape shape;
  Values values;
};

float Filter(const Layer& layer, const Values& weights, const Tensor& in, int x, int y, int channel) {
  const int taps = layer.filter * layer.filter, depth = in.shape.channels;
  float sum = layer.biases[channel];
  for (int tap = 0; tap < taps; ++tap) {
    const int column = x * layer.stride + tap % layer.filter - layer.padding;
    const int row = y * layer.stride + tap / layer.filter - layer.padding;
    if (layer.kind == Kind::kDepthwise) sum += weights[tap * depth + channel] * in.At(column, row, channel);
    for (int term = 0; layer.kind == Kind::kConvolution && term < depth; ++term)
      sum += weights[(channel * taps + tap) * depth + term] * in.At(column, row, term);
  }
  return sum;
}

float Enlarge(const Tensor& in, int x, int y, int channel) {
  const float across = std::clamp(x / 2.0F - 0.25F, 0.0F, in.shape.width - 1.0F);
  const float down = std::clamp(y / 2.0F - 0.25F, 0.0F, in.shape.height - 1.0F);
  const auto left = static_cast<int>(across), top = static_cast<int>(down);
  const auto along = [&](int row) {
    return std::lerp(in.At(left, row, channel), in.At(left + 1, row, channel), across - left);
  };
  return std::lerp(along(top), along(top + 1), down - top);
}

Tensor Compute(const Layer& layer, const std::vector<Tensor>& earlier) {
  const Values weights = layer.read_weights ? layer.read_weights() : Values();
  const Tensor& in = earlier[layer.inputs.front()];
  const auto value = [&](int x, int y, int channel) {
    if (layer.kind == Kind::kAdd) return in.At(x, y, channel) + earlier[layer.inputs.back()].At(x, y, channel);
    if (layer.kind == Kind::kDouble) return Enlarge(in, x, y, channel);
    if (layer.kind == Kind::kDepthToSpace)
      return in.At(x / 2, y / 2, (y % 2 * 2 + x % 2) * layer.shape.channels + channel);
    if (layer.kind != Kind::kMaxPool) return Filter(layer, weights, in, x, y, channel);
    float most = -INFINITY;
    for (int tap = 0; tap < 4; ++tap) most = std::max(most, in.At(2 * x + tap % 2, 2 * y + tap / 2, channel));
    return most;
  };
  Tensor out{layer.shape};
  for (int pixel = 0; pixel < layer.shape.height * layer.shape.width; ++pixel) {
    for (int channel = 0; channel < layer.shape.channels; ++channel)
      out.values.push_back(
          std::clamp(value(pixel % layer.shape.width, pixel / layer.shape.width, channel), layer.least, layer.most));
  }
  return out;
}

Values RandomValues(unsigned seed, int count, float reach) {
  SeededRandom random(seed);
  Values values(count);
  std::ranges::generate(values, [&] { return random.Between(-reach, reach); });
  return values;
}

}  // namespace

void ReferenceNetwork::Run(const CropReading& crop) {
  const TensorShape& shape = graph_.layers.front().shape;
  std::vector<Tensor> tensors = {{shape, Values(shape.size())}};
  ReadCropPlainly(crop, shape.width, tensors.front().values.data());
  for (const Layer& layer : std::span(graph_.layers).subspan(1)) tensors.push_back(Compute(layer, tensors));
  outputs_.clear();
  for (const std::vector<int>& parts : graph_.outputs) {
    Values& output = outputs_.emplace_back();
    for (const int part : parts) std::ranges::copy(tensors[part].values, std::back_inserter(output));
  }
}

LayerGraph TrialGraph(int side, int blocks) {
  LayerGraph graph{{{{.shape = {side, side, 3}}}}};
  const auto add = [&](Kind kind, int out_side, int channels, int filter = 1, float most = INFINITY) {
    const auto index = static_cast<int>(graph.layers.size());
    const TensorShape in = graph.layers.back().shape;
    const int stride = std::max(in.width / out_side, 1),
              terms = filter * filter * (kind == Kind::kConvolution ? in.channels : 1);
    Layer& layer = graph.layers.emplace_back(Layer{{kind,
                                                    {out_side, out_side, channels},
                                                    in,
                                                    filter,
                                                    stride,
                                                    (filter - stride) / 2,
                                                    std::isinf(most) ? -most : 0,
                                                    most},
                                                   {index - 1},
                                                   nullptr,
                                                   RandomValues(index, channels, 0.3F)});
    if (kind == Kind::kConvolution || kind == Kind::kDepthwise)
      layer.read_weights = [=] { return RandomValues(~index, terms * channels, std::sqrt(4.0F / terms)); };
    return index;
  };
  add(Kind::kConvolution, side / 2, 24, 3, 1);
  add(Kind::kDepthwise, side / 4, 24, 5);
  int last = add(Kind::kMaxPool, side / 8, 24, 2);
  for (int block = 0; block < blocks; ++block) {
    add(Kind::kConvolution, side / 8, 144, 1, 6);
    add(Kind::kDepthwise, side / 8, 144, 3, 6);
    add(Kind::kConvolution, side / 8, 24);
    const int sum = add(Kind::kAdd, side / 8, 24);
    graph.layers.back().inputs.push_back(std::exchange(last, sum));
  }
  const int wide = add(Kind::kConvolution, side / 8, 32);
  add(Kind::kDepthToSpace, side / 4, 8);
  add(Kind::kDouble, side / 2, 8);
  graph.outputs = {{last, wide}, {add(Kind::kConvolution, side / 2, 3)}};
  return graph;
}

}  // namespace driftless
