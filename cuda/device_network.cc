#include "cuda/device_network.h"

#include "cuda/resources.h"

namespace driftless {
namespace {

// Neighbouring threads make neighbouring output channels, so those come last.
std::vector<float> WeightsForThreads(const Layer& layer) {
  if (!layer.read_weights) return {};
  std::vector<float> given = layer.read_weights();
  if (layer.kind != Layer::Kind::kConvolution) return given;
  const std::size_t channels = layer.shape.channels, terms = given.size() / channels;
  std::vector<float> turned(given.size());
  for (std::size_t index = 0; index < given.size(); ++index)
    turned[index % terms * channels + index / terms] = given[index];
  return turned;
}

class DeviceNetwork final : public NetworkRunner {
 public:
  DeviceNetwork(const LayerGraph& graph, CropReader read_crop, int multiprocessors)
      : read_crop_(read_crop), input_shape_(graph.layers.front().shape) {
    const std::vector<float*> tensors = PlaceTensors(graph);
    input_ = tensors.front();
    const std::vector<DeviceLayer> layers = UploadWeights(graph, tensors);
    layers_.Reserve(sizeof(DeviceLayer) * layers.size());
    stream_.UploadAsync(layers_.At<DeviceLayer>(), layers.data(), layers.size());
    stream_.Wait();
    outbox_.Reserve(std::max(sizeof(CropReading), sizeof(float) * input_shape_.size()));
    crop_.Reserve(sizeof(CropReading));
    graph_ = stream_.Capture([&] {
      for (std::size_t index = 1; index < layers.size(); ++index)
        LaunchLayer(layers_.At<DeviceLayer>() + index, layers[index].rule.shape.size(), multiprocessors,
                    stream_.Handle());
    });
  }

  void Run(const CropReading& crop) override {
    if (crop.on_device.luma.pixels != nullptr) {
      *outbox_.At<CropReading>() = crop;
      stream_.UploadAsync(crop_.At<CropReading>(), outbox_.At<CropReading>(), 1);
      LaunchCrop(crop_.At<CropReading>(), input_shape_.width, input_, stream_.Handle());
    } else {
      read_crop_(crop, input_shape_.width, outbox_.At<float>());
      stream_.UploadAsync(input_, outbox_.At<float>(), input_shape_.size());
    }
    stream_.LaunchAsync(graph_);
    stream_.DownloadAsync(inbox_.At<float>(), tensors_.At<float>(), output_starts_.back());
    stream_.Wait();
  }

  std::span<const float> output(int index) const override {
    return {inbox_.At<float>() + output_starts_[index], output_starts_[index + 1] - output_starts_[index]};
  }

 private:
  // The outputs come first, end to end.
  std::vector<float*> PlaceTensors(const LayerGraph& graph) {
    std::size_t floats = 0;
    for (const Layer& layer : graph.layers) floats += layer.shape.size();
    tensors_.Reserve(sizeof(float) * floats);
    std::vector<float*> tensors(graph.layers.size());
    float* next = tensors_.At<float>();
    const auto place = [&](std::size_t layer) {
      if (tensors[layer] == nullptr) tensors[layer] = std::exchange(next, next + graph.layers[layer].shape.size());
    };
    for (const std::vector<int>& parts : graph.outputs) {
      std::ranges::for_each(parts, place);
      output_starts_.push_back(next - tensors_.At<float>());
    }
    for (std::size_t layer = 0; layer < tensors.size(); ++layer) place(layer);
    inbox_.Reserve(sizeof(float) * output_starts_.back());
    return tensors;
  }

  std::vector<DeviceLayer> UploadWeights(const LayerGraph& graph, const std::vector<float*>& tensors) {
    std::vector<float> numbers;
    std::vector<std::size_t> starts;
    for (const Layer& layer : graph.layers) {
      starts.push_back(numbers.size());
      numbers.insert(numbers.end(), layer.biases.begin(), layer.biases.end());
      std::ranges::copy(WeightsForThreads(layer), std::back_inserter(numbers));
    }
    weights_.Reserve(sizeof(float) * numbers.size());
    stream_.UploadAsync(weights_.At<float>(), numbers.data(), numbers.size());
    stream_.Wait();
    std::vector<DeviceLayer> layers;
    for (std::size_t index = 0; index < graph.layers.size(); ++index) {
      const Layer& layer = graph.layers[index];
      const float* biases = weights_.At<float>() + starts[index];
      const auto input = [&](std::size_t which) {
        return which < layer.inputs.size() ? tensors[layer.inputs[which]] : nullptr;
      };
      layers.push_back({layer, input(0), input(1), biases, biases + layer.biases.size(), tensors[index]});
    }
    return layers;
  }

  CropReader read_crop_;
  TensorShape input_shape_;
  float* input_ = nullptr;
  std::vector<std::size_t> output_starts_ = {0};
  PinnedArena outbox_, inbox_;
  DeviceArena crop_, layers_, weights_, tensors_;
  Graph graph_;
  Stream stream_;  // Last, so that its work ends before the memory is freed.
};

}  // namespace

std::unique_ptr<NetworkRunner> MakeDeviceNetwork(const LayerGraph& graph, CropReader read_crop, int multiprocessors) {
  return std::make_unique<DeviceNetwork>(graph, read_crop, multiprocessors);
}

}  // namespace driftless
