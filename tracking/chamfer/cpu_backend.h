#pragma once

#include <memory>

#include "cuda/contract/backend.h"
#include "tracking/chamfer/distance_field.h"
#include "tracking/chamfer/lattice_search.h"
#include "tracking/chamfer/silhouette.h"

namespace driftless {

// "CPU (AVX2)".
std::string CpuBackendName();

// Runs on one core, with the widest SIMD that the processor has.
class CpuBackend : public ChamferBackend {
 public:
  CpuBackend() { mask_.reserve(kMaxGridSide * kMaxGridSide); }

  std::string Name() const override { return CpuBackendName(); }
  void Segment(const Shot& shot, std::span<std::uint8_t> mask) override;
  void SetMesh(const SkinnedMesh& mesh) override;
  void SetMask(const Grid& grid, std::span<const std::uint8_t> mask) override;
  void SetCovers(const Covers& covers) override { covers_ = covers; }
  void Render(std::span<const Affine> camera_from_rest) override;
  SearchResult Search(const Lattice& lattice) override;
  OutlineSums Accumulate(const PartOffsets& offsets) override;
  std::vector<float> ReadDistances() override;
  std::vector<std::uint8_t> ReadSilhouette() override;
  std::vector<OutlinePoint> ReadOutline() override;

 private:
  Grid grid_;
  std::vector<std::uint8_t> mask_;
  Covers covers_;
  DistanceField field_;
  Silhouette silhouette_;
  LatticeSearch search_;
};

// Shares the jobs of a batch out among the cores.
class AllCoresBackend : public CpuBackend {
 public:
  void Fit(std::span<FitJob* const> jobs) override;

 private:
  std::vector<std::unique_ptr<CpuBackend>> helpers_;
};

std::unique_ptr<ChamferBackend> MakeCpuBackend();

}  // namespace driftless
