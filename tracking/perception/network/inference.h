#pragma once

#include <boost/align/aligned_allocator.hpp>
#include <span>
#include <vector>

#include "tracking/perception/network/packed_graph.h"

namespace driftless {

// Runs a network on the caller's thread.
class Inference final : public NetworkRunner {
 public:
  // The graph must outlive this, and may serve several at once.
  explicit Inference(const PackedGraph& packed);
  Inference(const Inference&) = delete;

  // Row by row, with a pixel's channels together.
  std::span<float> input() { return std::span(input_).first(input_.size() - kBlockChannels); }
  void RunOnInput();
  void Run(const CropReading& crop) override;
  std::span<const float> output(int index) const override { return outputs_[index]; }

 private:
  struct Band {
    int layer;
    std::vector<LayerRow> rows;
    float* output;  // Where its layer goes, if that is part of an output.
  };

  const PackedGraph& packed_;
  std::vector<float> input_;
  std::vector<std::vector<float>> outputs_;
  std::vector<float, boost::alignment::aligned_allocator<float, 64>> rings_;
  std::vector<std::int16_t, boost::alignment::aligned_allocator<std::int16_t, 64>> scratch_;
  std::vector<Band> bands_;
};

}  // namespace driftless
