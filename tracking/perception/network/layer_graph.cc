#include "tracking/perception/network/layer_graph.h"

#include <algorithm>
#include <map>
#include <memory>
#include <stdexcept>

#include "tracking/perception/network/tflite_file.h"

namespace driftless {
namespace {

using Code = TfliteFile::Code;
using Kind = Layer::Kind;

void SetActivation(int activation, Layer& layer) {
  constexpr int kNone = 0, kRelu6 = 3;
  if (activation != kNone) layer.least = 0;
  if (activation == kRelu6) layer.most = 6;
}

class GraphReader {
 public:
  explicit GraphReader(std::span<const std::uint8_t> bytes) : file_(std::make_shared<TfliteFile>(bytes)) {
    layer_of_tensor_[file_->input()] = Add({{.shape = ShapeOf(file_->input())}});
  }

  LayerGraph Read(int output_count) && {
    for (int index = 0; index < output_count; ++index) AddParts(file_->Output(index), graph_.outputs.emplace_back());
    return std::move(graph_);
  }

 private:
  TensorShape ShapeOf(int tensor) const {
    const std::vector<std::size_t> shape = file_->ShapeOf(tensor);
    return {static_cast<int>(shape[1]), static_cast<int>(shape[2]), static_cast<int>(shape[3])};
  }

  // Reshaping and joining an output moves no number.
  void AddParts(int tensor, std::vector<int>& parts) {
    const TfliteFile::Operator& maker = *file_->MakerOf(tensor);
    if (maker.code == Code::kReshape || maker.code == Code::kLogistic) return AddParts(maker.inputs.front(), parts);
    if (maker.code != Code::kConcatenation) return parts.push_back(LayerOf(tensor));
    for (const int part : maker.inputs) AddParts(part, parts);
  }

  int Add(Layer layer) {
    if (!layer.inputs.empty()) layer.input_shape = graph_.layers[layer.inputs.front()].shape;
    layer.biases.resize(layer.shape.channels);
    graph_.layers.push_back(std::move(layer));
    return static_cast<int>(graph_.layers.size()) - 1;
  }

  // Adds all that the tensor depends on, so the rest of the file is never run.
  int LayerOf(int tensor) {
    if (!layer_of_tensor_.contains(tensor)) layer_of_tensor_.emplace(tensor, Add(LayerFor(*file_->MakerOf(tensor))));
    return layer_of_tensor_[tensor];
  }

  Layer LayerFor(const TfliteFile::Operator& node) {
    if (node.code == Code::kConvolution || node.code == Code::kDepthwiseConvolution) return Convolution(node);
    Layer layer{{.shape = ShapeOf(node.output)}, {LayerOf(node.inputs[0])}};
    switch (node.code) {
      case Code::kAdd:
        layer.kind = Kind::kAdd;
        layer.inputs.push_back(LayerOf(node.inputs[1]));
        SetActivation(node.ByteOption(0), layer);
        return layer;
      case Code::kMaxPool:
        layer.kind = Kind::kMaxPool;
        layer.filter = layer.stride = 2;
        return layer;
      case Code::kResizeBilinear:
        layer.kind = Kind::kDouble;
        return layer;
      case Code::kDepthToSpace:
        layer.kind = Kind::kDepthToSpace;
        return layer;
      default:
        throw std::logic_error("The person network has an unknown operator.");
    }
  }

  // A padding before it becomes its own.
  void ConnectFilter(const TfliteFile::Operator& node, Layer& layer) {
    layer.filter = ShapeOf(node.inputs[1]).height;
    layer.stride = node.IntOption(1);
    int input = node.inputs[0];
    constexpr int kSamePadding = 0, kRowsBefore = 2;
    if (const TfliteFile::Operator* pad = file_->MakerOf(input); pad != nullptr && pad->code == Code::kPad) {
      layer.padding = file_->IntegersOf(pad->inputs[1])[kRowsBefore];
      input = pad->inputs[0];
    } else if (node.ByteOption(0) == kSamePadding) {
      layer.padding = std::max((layer.shape.height - 1) * layer.stride + layer.filter - ShapeOf(input).height, 0) / 2;
    }
    layer.inputs = {LayerOf(input)};
  }

  Layer Convolution(const TfliteFile::Operator& node) {
    const bool is_depthwise = node.code == Code::kDepthwiseConvolution;
    Layer layer{{is_depthwise ? Kind::kDepthwise : Kind::kConvolution, ShapeOf(node.output)}};
    ConnectFilter(node, layer);
    layer.read_weights = [file = file_, tensor = node.inputs[1]] { return file->WeightsOf(tensor); };
    if (layer.shape.channels == 1) {
      // It would fill an eighth of a vector, so each channel is filtered first, and they are then summed.
      Layer filters = layer;
      filters.kind = Kind::kDepthwise;
      filters.shape.channels = ShapeOf(node.inputs[1]).channels;
      layer = {{Kind::kConvolution, layer.shape}, {Add(filters)}, [count = filters.shape.channels] {
                 return std::vector<float>(count, 1);
               }};
    }
    layer.biases = file_->WeightsOf(node.inputs[2]);
    SetActivation(node.ByteOption(is_depthwise ? 4 : 3), layer);
    return layer;
  }

  std::shared_ptr<const TfliteFile> file_;
  LayerGraph graph_;
  std::map<int, int> layer_of_tensor_;
};

}  // namespace

LayerGraph ReadLayerGraph(std::span<const std::uint8_t> file, int output_count) {
  return GraphReader(file).Read(output_count);
}

}  // namespace driftless
