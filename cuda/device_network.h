#pragma once

#include <memory>

#include "cuda/contract/layers.h"

namespace driftless {

// A run takes one upload, one graph, one read-back and one wait. The graph need not outlive the result.
std::unique_ptr<NetworkRunner> MakeDeviceNetwork(const LayerGraph& graph, CropReader read_crop, int multiprocessors);

}  // namespace driftless
