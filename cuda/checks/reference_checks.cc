#include <initializer_list>
#include <utility>

#include "cuda/checks/checks.h"
#include "cuda/checks/reference_backend.h"

namespace driftless {
namespace {

Problem Where(const Grid& grid, const std::string& problem) {
  return "on a grid of " + std::to_string(grid.width) + " by " + std::to_string(grid.height) + ", " + problem;
}

// The mask is the figure a little to one side, with blobs added and cut out.
Problem CompareOn(ChamferBackend& backend, const SceneOptions& options, const Lattice& lattice) {
  ReferenceBackend reference;
  const Scene scene = MakeScene(options);
  Mask mask = DrawFigure(reference, scene, {0.023F, -0.017F, 0.04F});
  const Mask blobs = RandomBlobs(options.width, options.height, options.seed);
  for (std::size_t i = 0; i < mask.size() / 3; ++i) mask[i] = mask[i] != 0 && blobs[i] != 0 ? 0 : mask[i] | blobs[i];
  Load(reference, scene, mask);
  Load(backend, scene, mask);
  const Problem problem = CompareStages(backend, reference, scene, lattice);
  return problem ? Where(scene.grid, *problem) : std::nullopt;
}

Problem CompareOnEach(ChamferBackend& backend, std::initializer_list<SceneOptions> scenes) {
  for (const SceneOptions& options : scenes) {
    if (Problem problem = CompareOn(backend, options, MakeLattice(2, 3, 1))) return problem;
  }
  return std::nullopt;
}

// Sizes on both sides of a vector, a warp and a tile, in an order that shows what an earlier mask left behind.
Problem DistancesOfBlobs(ChamferBackend& backend) {
  constexpr std::pair<int, int> kSizes[] = {{129, 70}, {1, 1},   {1, 40},  {40, 1},  {2, 2},  {31, 33},  {32, 32},
                                            {33, 31},  {64, 65}, {15, 16}, {97, 46}, {7, 90}, {1024, 3}, {3, 1024}};
  ReferenceBackend reference;
  unsigned seed = 0;
  for (const auto& [width, height] : kSizes) {
    const Grid grid{width, height};
    const Mask mask = RandomBlobs(width, height, ++seed);
    reference.SetMask(grid, mask);
    backend.SetMask(grid, mask);
    if (const Problem problem = CompareDistances(backend, reference, grid)) return Where(grid, *problem);
  }
  return std::nullopt;
}

Problem Figures(ChamferBackend& backend) {
  return CompareOnEach(backend, {kTypicalScene,
                                 {.seed = 3, .width = 65, .height = 63, .limbs = 2, .rings = 3, .sides = 3},
                                 {.seed = 4, .width = 128, .height = 96, .limbs = kMaxBones / 2, .rings = 6},
                                 {.seed = 5, .width = 191, .height = 157, .limbs = kMaxParts + 1, .sides = 5},
                                 {.seed = 6, .width = 33, .height = 47, .rings = 60}});
}

Problem FiguresAcrossTheBorder(ChamferBackend& backend) {
  return CompareOnEach(backend, {{.seed = 7, .zoom = 2.5F},
                                 {.seed = 8, .centre = {-0.7F, -0.2F, 4}},
                                 {.seed = 9, .centre = {1.3F, -0.2F, 4}},
                                 {.seed = 10, .centre = {0.3F, -1.5F, 4}},
                                 {.seed = 11, .centre = {0.3F, 1.1F, 4}},
                                 {.seed = 12, .centre = {2.5F, 1.5F, 2}, .zoom = 0.1F}});
}

Problem FiguresBehindTheCamera(ChamferBackend& backend) {
  return CompareOnEach(backend, {{.seed = 13, .centre = {0.2F, 0.1F, 0.3F}, .zoom = 0.15F},
                                 {.seed = 14, .centre = {-0.3F, 0.2F, 0.15F}, .zoom = 0.15F},
                                 {.seed = 15, .centre = {0.25F, 0, -2}, .zoom = 0.1F}});
}

Problem NarrowGrids(ChamferBackend& backend) {
  return CompareOnEach(backend, {{.width = 1, .height = 1},
                                 {.width = 1, .height = 50, .zoom = 40},
                                 {.width = 50, .height = 1, .zoom = 40},
                                 {.width = 2, .height = 2},
                                 {.width = 9, .height = 70, .zoom = 6}});
}

Problem LargestGrid(ChamferBackend& backend) {
  return CompareOnEach(backend, {{.seed = 16, .width = kMaxGridSide, .height = kMaxGridSide, .zoom = 1.5F}});
}

// From one candidate to over a million. The larger lattices reach off the grid and behind the camera.
Problem LatticesOfEverySize(ChamferBackend& backend) {
  for (const Lattice& lattice : {MakeLattice(0, 0, 0), MakeLattice(0, 0, 9), MakeLattice(40, 0, 0),
                                 MakeLattice(12, 12, 7), MakeLattice(25, 25, 7), MakeLattice(50, 50, 50)}) {
    if (Problem problem = CompareOn(backend, {.seed = 17, .limbs = 3, .rings = 3, .sides = 4}, lattice)) return problem;
  }
  return std::nullopt;
}

}  // namespace

std::vector<Check> ReferenceChecks() {
  return {{"DistancesOfBlobs", DistancesOfBlobs},
          {"Figures", Figures},
          {"FiguresAcrossTheBorder", FiguresAcrossTheBorder},
          {"FiguresBehindTheCamera", FiguresBehindTheCamera},
          {"NarrowGrids", NarrowGrids},
          {"LargestGrid", LargestGrid},
          {"LatticesOfEverySize", LatticesOfEverySize}};
}

}  // namespace driftless
