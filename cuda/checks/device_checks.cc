#include <algorithm>

#include "cuda/checks/checks.h"
#include "cuda/checks/reference_backend.h"
#include "cuda/checks/reference_network.h"
#include "cuda/contract/network_check.h"
#include "cuda/contract/rehearsal.h"

namespace driftless {
namespace {

// The host's planes are gone, so the mask can only come from the device's.
Problem WindowsOfFramesOnTheDevice(ChamferBackend& backend) {
  const std::unique_ptr<PictureStore> store = backend.MakePictureStore();
  ReferenceBackend reference;
  for (unsigned seed = 0; seed < 10; ++seed) {
    const int width = 1 + 15 * static_cast<int>(seed), height = 41 - 4 * static_cast<int>(seed), step = 1 << (seed % 5);
    Rehearsal rehearsal(
        reference,
        {{.seed = seed, .width = width, .height = height, .limbs = 2}, RehearsalOptions::Source::kHinted, step});
    Shot shot = *rehearsal.job().shot;
    Mask found(width * height, 0xFF), expected(found.size());
    reference.Segment(shot, expected);
    const std::shared_ptr kept = rehearsal.KeepPicture(*store);
    shot.cutout.on_device = *kept;
    std::ranges::fill(shot.cutout.planes, Plane());
    backend.Segment(shot, found);
    if (found != expected) return "the mask differs, in cells of " + std::to_string(step) + " pixels";
  }
  return std::nullopt;
}

// Each is fetched only after the next has been kept, and a place is used again for a larger one.
Problem KeptPicturesComeBackWhole(ChamferBackend& backend) {
  const std::unique_ptr<PictureStore> store = backend.MakePictureStore();
  for (const PictureStore::Extent extent : {PictureStore::Extent{2, 1}, {300, 7}, {514, 40}}) {
    const int luma_bytes = extent.row_bytes * extent.rows,
              bytes = luma_bytes + extent.row_bytes * ((extent.rows + 1) / 2);
    Mask pixels(bytes + 1), fetched(bytes);
    std::ranges::generate(pixels, [level = 0]() mutable { return ++level % 251; });
    const auto keep = [&](int first) {
      return store->Keep({{&pixels[first], extent.row_bytes}, {&pixels[first + luma_bytes], extent.row_bytes}}, extent);
    };
    const std::shared_ptr copy = store->Keep(*keep(0), extent), other = keep(1);
    store->Fetch(*copy, extent, fetched.data(), &fetched[luma_bytes], extent.row_bytes);
    if (!std::equal(fetched.begin(), fetched.end(), pixels.begin()))
      return "one of " + std::to_string(extent.rows) + " rows has changed";
  }
  return std::nullopt;
}

Problem LayersOfEveryKind(ChamferBackend& backend) {
  for (const int side : {16, 48}) {
    const LayerGraph graph = TrialGraph(side, 2);
    ReferenceNetwork reference(graph);
    if (Problem problem = CompareNetworks(*backend.MakeNetwork(graph, ReadCropPlainly), reference, graph,
                                          *backend.MakePictureStore(), 1e-4))
      return problem;
  }
  return std::nullopt;
}

}  // namespace

std::vector<Check> DeviceChecks() {
  return {{"WindowsOfFramesOnTheDevice", WindowsOfFramesOnTheDevice},
          {"KeptPicturesComeBackWhole", KeptPicturesComeBackWhole},
          {"LayersOfEveryKind", LayersOfEveryKind}};
}

}  // namespace driftless
