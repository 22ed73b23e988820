#pragma once

#include "cuda/contract/backend.h"

namespace driftless {

// The contract by brute force, sharing no algorithm with the real back ends: distances by exhaustive search, the
// silhouette by point-in-triangle tests, and costs summed in double precision.
class ReferenceBackend : public ChamferBackend {
 public:
  std::string Name() const override { return "scalar reference"; }
  void Segment(const Shot& shot, std::span<std::uint8_t> mask) override;
  void SetMesh(const SkinnedMesh& mesh) override { mesh_ = mesh; }
  void SetMask(const Grid& grid, std::span<const std::uint8_t> mask) override;
  void SetCovers(const Covers& covers) override { covers_ = covers; }
  void Render(std::span<const Affine> camera_from_rest) override;
  SearchResult Search(const Lattice& lattice) override;
  OutlineSums Accumulate(const PartOffsets& offsets) override;
  std::vector<float> ReadDistances() override { return field_; }
  std::vector<std::uint8_t> ReadSilhouette() override { return silhouette_; }
  std::vector<OutlinePoint> ReadOutline() override { return outline_; }

 protected:
  SkinnedMesh mesh_;
  Grid grid_;
  Covers covers_;
  std::vector<float> field_;
  std::vector<std::uint8_t> silhouette_;
  std::vector<OutlinePoint> outline_;
};

}  // namespace driftless
