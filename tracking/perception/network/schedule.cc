#include "tracking/perception/network/schedule.h"

#include <algorithm>
#include <map>
#include <utility>

namespace driftless {
namespace {

constexpr int kPixelsPerBand = 64;  // Enough to pay for fetching a layer's weights.

class Scheduler {
 public:
  Scheduler(const std::vector<Layer>& layers, Schedule& schedule)
      : layers_(layers), schedule_(schedule), lives_(layers.size()) {
    schedule.rings.resize(layers.size());
  }

  void Complete(int layer) { Reach({layer, layers_[layer].shape.height - 1}); }

  // Each at the lowest offset that is free for its life.
  void PlaceRings() {
    for (std::size_t layer = 0; layer < layers_.size(); ++layer) {
      std::multimap<std::size_t, std::size_t> taken;
      for (std::size_t other = 0; other < layer; ++other) {
        if (lives_[other].first_band <= lives_[layer].last_band && lives_[layer].first_band <= lives_[other].last_band)
          taken.emplace(schedule_.rings[other].offset, EndOf(other));
      }
      for (const auto& [start, end] : taken) {
        if (start < EndOf(layer)) schedule_.rings[layer].offset = std::max(schedule_.rings[layer].offset, end);
      }
      schedule_.floats = std::max(schedule_.floats, EndOf(layer));
    }
  }

 private:
  struct Life {
    int rows_made = 0;
    std::size_t first_band = 0, last_band = 0;
  };

  std::size_t EndOf(std::size_t layer) const {
    const Schedule::Ring& ring = schedule_.rings[layer];
    return ring.offset + static_cast<std::size_t>(ring.rows) * RowFloats(layers_[layer].shape);
  }

  void Reach(const RowSource& wanted) {
    const Layer& layer = layers_[wanted.layer];
    for (int& made = lives_[wanted.layer].rows_made; made <= wanted.row;) {
      const int rows = std::clamp(kPixelsPerBand / TiledWidth(layer.shape), 1, layer.shape.height - made);
      std::vector<RowSource> sources;
      for (int row = made; row < made + rows; ++row) {
        std::ranges::copy_if(SourcesOf(layer, row), std::back_inserter(sources),
                             [&](const RowSource& it) { return it.row >= 0 && it.row < layer.input_shape.height; });
      }
      for (const RowSource& source : sources) Reach(source);
      for (const RowSource& source : sources) Keep(source);
      if (made == 0) lives_[wanted.layer].first_band = schedule_.bands.size();
      const int first = std::exchange(made, made + rows);
      Keep({wanted.layer, first});
      schedule_.bands.push_back({wanted.layer, first, rows});
    }
  }

  // The next band needs this row.
  void Keep(const RowSource& source) {
    int& rows = schedule_.rings[source.layer].rows;
    rows = std::max(rows, lives_[source.layer].rows_made - source.row);
    lives_[source.layer].last_band = schedule_.bands.size();
  }

  const std::vector<Layer>& layers_;
  Schedule& schedule_;
  std::vector<Life> lives_;
};

}  // namespace

std::vector<RowSource> SourcesOf(const Layer& layer, int row) {
  std::vector<RowSource> sources;
  for (const int input : layer.inputs) {
    if (layer.kind == Layer::Kind::kDepthToSpace) return {{input, row / 2}};
    if (layer.kind == Layer::Kind::kDouble)
      return {{input, row / 2}, {input, std::clamp(row / 2 + row % 2 * 2 - 1, 0, layer.input_shape.height - 1)}};
    for (int down = 0; down < layer.filter; ++down)
      sources.push_back({input, row * layer.stride + down - layer.padding});
  }
  return sources;
}

Schedule::Schedule(const LayerGraph& graph) {
  Scheduler scheduler(graph.layers, *this);
  // Finishing each bottleneck before going on keeps only a few layers at work at a time.
  for (int index = 0; index < std::ssize(graph.layers); ++index) {
    if (graph.layers[index].shape.channels < graph.layers[index].input_shape.channels) scheduler.Complete(index);
  }
  for (const std::vector<int>& parts : graph.outputs) {
    for (const int part : parts) scheduler.Complete(part);
  }
  scheduler.PlaceRings();
}

}  // namespace driftless
