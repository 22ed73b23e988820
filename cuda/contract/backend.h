#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "cuda/contract/types.h"

namespace driftless {

// Fits the outline of a skinned mesh to a mask. formulas.h defines the arithmetic, and docs/method.md explains it.
//
// Set the mesh once. Then, for each picture: SetMask, and any number of times Render followed by Search and Accumulate.
// The field and the outline stay with the back end, which allocates nothing in those four calls.
class ChamferBackend {
 public:
  virtual ~ChamferBackend() = default;

  // For the user: "CPU (AVX2)" or "CUDA (NVIDIA H100)".
  virtual std::string Name() const = 0;

  virtual void SetMesh(const SkinnedMesh& mesh) = 0;

  // Computes the signed distance field of a mask of width * height bytes, non-zero on the actor: at each cell,
  // SignedDistance() of the squared distance to the nearest cell of the other kind. The grid's border is no outline.
  virtual void SetMask(const Grid& grid, std::span<const std::uint8_t> mask) = 0;

  // Where later renderings get no outline points. At first there are none.
  virtual void SetCovers(const Covers& covers) = 0;

  // Skins the mesh, renders its silhouette on the mask's grid, and keeps its outline points in the order of the edges.
  virtual void Render(std::span<const Affine> camera_from_rest) = 0;

  // The candidate with the least CandidateCost(); of equal ones, the first.
  virtual SearchResult Search(const Lattice& lattice) = 0;

  // AddPoint() over the outline.
  virtual OutlineSums Accumulate(const PartOffsets& offsets) = 0;

  // Copies for drawing and checking. Silhouette cells are 0 or 1.
  virtual std::vector<float> ReadDistances() = 0;
  virtual std::vector<std::uint8_t> ReadSilhouette() = 0;
  virtual std::vector<OutlinePoint> ReadOutline() = 0;
};

}  // namespace driftless
