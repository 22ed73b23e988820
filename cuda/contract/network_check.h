#pragma once

#include <optional>
#include <string>

#include "cuda/contract/layers.h"
#include "cuda/contract/picture_store.h"

namespace driftless {

// A turned crop of a patterned picture, which reaches past two of its edges.
class TrialCrop {
 public:
  // With a store, the picture is on the device too.
  TrialCrop(int side, PictureStore* store);
  TrialCrop(const TrialCrop&) = delete;

  const CropReading& reading() const { return reading_; }

 private:
  std::vector<std::uint8_t> pixels_[3];
  std::shared_ptr<const DevicePicture> on_device_;
  CropReading reading_;
};

// Runs a graph's two runners on such crops, from the host and from the store. The clause names the first output that
// differs on average by more than `tolerance` of its size.
std::optional<std::string> CompareNetworks(NetworkRunner& tested, NetworkRunner& trusted, const LayerGraph& graph,
                                           PictureStore& store, double tolerance);

}  // namespace driftless
