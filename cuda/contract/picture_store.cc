#include "cuda/contract/picture_store.h"

namespace driftless {

std::shared_ptr<const DevicePicture> KeepPlanes(PictureStore& store, const Plane (&planes)[3], int width, int height) {
  std::vector<std::uint8_t> chroma;
  for (int y = 0; y < height / 2; ++y) {
    for (int x = 0; x < width; ++x) chroma.push_back(planes[1 + x % 2].pixels[y * planes[1 + x % 2].stride + x / 2]);
  }
  return store.Keep({planes[0], {chroma.data(), width}}, {width, height});
}

}  // namespace driftless
