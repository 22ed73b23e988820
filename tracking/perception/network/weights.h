#pragma once

#include <mutex>
#include <optional>

#include "tracking/perception/network/packed_graph.h"

namespace driftless {

class Model {
 public:
  explicit Model(LayerGraph graph) : graph_(std::move(graph)) {}

  const LayerGraph& graph() const { return graph_; }
  // Made when it is first asked for.
  const PackedGraph& packed() const;

 private:
  LayerGraph graph_;
  mutable std::once_flag packing_;
  mutable std::optional<PackedGraph> packed_;
};

// BlazePose's networks, which are inside the program.
const Model& DetectorModel();  // Its candidates, and their log odds.
const Model& LandmarkModel();  // The landmarks, the log odds of a person, and the mask.

}  // namespace driftless
