#include "cuda/contract/network_check.h"

namespace driftless {

TrialCrop::TrialCrop(int side, PictureStore* store) {
  constexpr int kWidth = 330, kHeight = 250;
  const float step = 1.0F * kHeight / static_cast<float>(side);
  reading_ = {.width = kWidth,
              .height = kHeight,
              .corner = {100, -20},
              .across = {step, 0.2F * step},
              .down = {-0.2F * step, step},
              .is_full_range = store != nullptr};
  for (int plane = 0; plane < 3; ++plane) {
    const int by = plane == 0 ? 1 : 2;
    for (int y = 0; y < kHeight; y += by) {
      for (int x = 0; x < kWidth; x += by)
        pixels_[plane].push_back(
            static_cast<std::uint8_t>(128 + ((x * (plane + 1) + y * (3 - plane) + x * y / 64) % 160 - 80) / by));
    }
    reading_.planes[plane] = {pixels_[plane].data(), kWidth / by};
  }
  if (store == nullptr) return;
  on_device_ = KeepPlanes(*store, reading_.planes, kWidth, kHeight);
  reading_.on_device = *on_device_;
}

std::optional<std::string> CompareNetworks(NetworkRunner& tested, NetworkRunner& trusted, const LayerGraph& graph,
                                           PictureStore& store, double tolerance) {
  for (PictureStore* source : {static_cast<PictureStore*>(nullptr), &store}) {
    const TrialCrop crop(graph.layers.front().shape.width, source);
    tested.Run(crop.reading());
    trusted.Run(crop.reading());
    for (int index = 0; index < std::ssize(graph.outputs); ++index) {
      const std::span found = tested.output(index), expected = trusted.output(index);
      // A lone value may happen to be near zero.
      double gap = 0, size = 1;
      for (std::size_t at = 0; at < expected.size(); ++at) {
        gap += std::abs(found[at] - expected[at]);
        size += std::abs(expected[at]);
      }
      if (!(gap <= tolerance * size))
        return "output " + std::to_string(index) + " differs" + (source != nullptr ? ", of a frame on the GPU" : "");
    }
  }
  return std::nullopt;
}

}  // namespace driftless
