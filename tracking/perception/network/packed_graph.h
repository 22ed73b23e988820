#pragma once

#include "tracking/perception/network/layer.h"
#include "tracking/perception/network/schedule.h"

namespace driftless {

// All that runs of one network on the CPU share.
struct PackedGraph {
  // The graph must outlive this.
  explicit PackedGraph(const LayerGraph& given);

  const LayerGraph& graph;
  std::vector<PackedWeights> weights;  // Of each layer.
  Schedule schedule;
};

}  // namespace driftless
