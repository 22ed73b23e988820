#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "cuda/contract/fit.h"
#include "cuda/contract/layers.h"
#include "cuda/contract/picture_store.h"
#include "cuda/contract/shot.h"

namespace driftless {

inline constexpr int kMaxBatch = 32;

// What it points to must stay as it is until it has been fitted.
struct FitJob {
  FitTerms terms;
  const SkinnedMesh* mesh = nullptr;
  std::optional<Shot> shot;      // Of the grid's size. If there is one, it is segmented into the mask.
  std::span<std::uint8_t> mask;  // A byte a cell, and non-zero on the actor.
  FitResult result;
};

// Fits the outline of a skinned mesh to a mask. The formulas here define the arithmetic, and docs/reference/method.md
// explains it.
//
// Tracking calls Fit(). The other calls are its stages, for drawing and checking: set the mesh, then SetMask, and any
// number of times Render followed by Search and Accumulate. The field and the outline stay with the back end.
class ChamferBackend {
 public:
  virtual ~ChamferBackend() = default;

  // For the user: "CPU (AVX2)" or "CUDA (NVIDIA H100)".
  virtual std::string Name() const = 0;

  // Up to kMaxBatch jobs. It allocates only for a new number of jobs or for larger ones than before, and replaces what
  // the stages were given. Unless overridden, it takes each job through them.
  virtual void Fit(std::span<FitJob* const> jobs);

  // The mask gets 0 or 1 for each cell of the cutout, which is not empty.
  virtual void Segment(const Shot& shot, std::span<std::uint8_t> mask) = 0;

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

  // What else a GPU can do. Each is null from any other back end, and may outlive this one.
  virtual std::unique_ptr<PictureStore> MakePictureStore() { return nullptr; }
  virtual std::unique_ptr<NetworkRunner> MakeNetwork(const LayerGraph& /*graph*/, CropReader /*read_crop*/) {
    return nullptr;
  }
};

// PartPresence() of each part, with the probes moved by `translation`.
std::array<double, kMaxParts> Presence(const Grid& grid, std::span<const std::uint8_t> mask, const Probes& probes,
                                       Float3 translation);

}  // namespace driftless
