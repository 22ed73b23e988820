#include "tracking/chamfer/cpu_backend.h"

#include <hwy/targets.h>

#include <algorithm>

#include "cuda/contract/formulas.h"
#include "tracking/chamfer/distance_field.h"
#include "tracking/chamfer/lattice_search.h"
#include "tracking/chamfer/shot_mask.h"
#include "tracking/chamfer/silhouette.h"

namespace driftless {
namespace {

class CpuBackend final : public ChamferBackend {
 public:
  CpuBackend() { mask_.reserve(kMaxGridSide * kMaxGridSide); }

  std::string Name() const override {
    const std::int64_t targets = hwy::SupportedTargets() & HWY_TARGETS;
    const std::int64_t best = targets & -targets;
    return std::string("CPU (") + (best == HWY_AVX3 ? "AVX-512" : hwy::TargetName(best)) + ")";
  }

  void Segment(const Shot& shot, std::span<std::uint8_t> mask) override { SegmentShot(shot, mask); }

  void SetMesh(const SkinnedMesh& mesh) override {
    silhouette_.SetMesh(mesh);
    search_.Reserve(mesh.edges.size());
  }

  void SetMask(const Grid& grid, std::span<const std::uint8_t> mask) override {
    mask = mask.first(grid.width * grid.height);
    // A search fits many headings to one mask.
    const bool is_same = grid.width == grid_.width && std::ranges::equal(mask, mask_);
    grid_ = grid;
    if (is_same) return;
    mask_.assign(mask.begin(), mask.end());
    field_.Compute(grid.width, grid.height, mask);
  }

  void SetCovers(const Covers& covers) override { covers_ = covers; }

  void Render(std::span<const Affine> camera_from_rest) override {
    silhouette_.Render(grid_, covers_, camera_from_rest);
  }

  SearchResult Search(const Lattice& lattice) override {
    return search_.Run(grid_, field_.distances().data(), silhouette_.outline(), lattice);
  }

  OutlineSums Accumulate(const PartOffsets& offsets) override {
    OutlineSums sums;
    for (const OutlinePoint& point : silhouette_.outline()) {
      AddPoint(grid_, field_.distances().data(), point, offsets.parts[point.part], offsets.residual_scale,
               sums.parts[point.part]);
    }
    return sums;
  }

  std::vector<float> ReadDistances() override { return Copy(field_.distances()); }
  std::vector<std::uint8_t> ReadSilhouette() override { return Copy(silhouette_.cells()); }
  std::vector<OutlinePoint> ReadOutline() override { return Copy(silhouette_.outline()); }

 private:
  template <typename T>
  static std::vector<T> Copy(std::span<const T> values) {
    return {values.begin(), values.end()};
  }

  Grid grid_;
  std::vector<std::uint8_t> mask_;
  Covers covers_;
  DistanceField field_;
  Silhouette silhouette_;
  LatticeSearch search_;
};

}  // namespace

std::unique_ptr<ChamferBackend> MakeCpuBackend() { return std::make_unique<CpuBackend>(); }

}  // namespace driftless
