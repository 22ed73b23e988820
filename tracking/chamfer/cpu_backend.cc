#include "tracking/chamfer/cpu_backend.h"

#include <hwy/targets.h>

#include <algorithm>
#include <atomic>

#include "base/parallel.h"
#include "cuda/contract/formulas.h"
#include "tracking/chamfer/shot_mask.h"

namespace driftless {
namespace {

template <typename T>
std::vector<T> Copy(std::span<const T> values) {
  return {values.begin(), values.end()};
}

}  // namespace

std::string CpuBackendName() {
  const std::int64_t targets = hwy::SupportedTargets() & HWY_TARGETS;
  const std::int64_t best = targets & -targets;
  return std::string("CPU (") + (best == HWY_AVX3 ? "AVX-512" : hwy::TargetName(best)) + ")";
}

void CpuBackend::Segment(const Shot& shot, std::span<std::uint8_t> mask) { SegmentShot(shot, mask); }

void CpuBackend::SetMesh(const SkinnedMesh& mesh) {
  silhouette_.SetMesh(mesh);
  search_.Reserve(mesh.edges.size());
}

void CpuBackend::SetMask(const Grid& grid, std::span<const std::uint8_t> mask) {
  mask = mask.first(grid.width * grid.height);
  // A search fits many headings to one mask.
  const bool is_same = grid.width == grid_.width && std::ranges::equal(mask, mask_);
  grid_ = grid;
  if (is_same) return;
  mask_.assign(mask.begin(), mask.end());
  field_.Compute(grid.width, grid.height, mask);
}

void CpuBackend::Render(std::span<const Affine> camera_from_rest) {
  silhouette_.Render(grid_, covers_, camera_from_rest);
}

SearchResult CpuBackend::Search(const Lattice& lattice) {
  return search_.Run(grid_, field_.distances().data(), silhouette_.outline(), lattice);
}

OutlineSums CpuBackend::Accumulate(const PartOffsets& offsets) {
  OutlineSums sums;
  for (const OutlinePoint& point : silhouette_.outline()) {
    AddPoint(grid_, field_.distances().data(), point, offsets.parts[point.part], offsets.residual_scale,
             sums.parts[point.part]);
  }
  return sums;
}

std::vector<float> CpuBackend::ReadDistances() { return Copy(field_.distances()); }
std::vector<std::uint8_t> CpuBackend::ReadSilhouette() { return Copy(silhouette_.cells()); }
std::vector<OutlinePoint> CpuBackend::ReadOutline() { return Copy(silhouette_.outline()); }

void AllCoresBackend::Fit(std::span<FitJob* const> jobs) {
  const std::size_t lanes = std::min<std::size_t>(jobs.size(), UsableCores());
  while (helpers_.size() + 1 < lanes) helpers_.push_back(std::make_unique<CpuBackend>());
  std::atomic<std::size_t> next = 0;
  const auto work = [&](std::size_t lane) {
    CpuBackend& backend = lane == 0 ? *this : *helpers_[lane - 1];
    for (std::size_t index = next++; index < jobs.size(); index = next++)
      backend.CpuBackend::Fit(jobs.subspan(index, 1));
  };
  ForEachInParallel(lanes, std::cref(work));
}

std::unique_ptr<ChamferBackend> MakeCpuBackend() { return std::make_unique<AllCoresBackend>(); }

}  // namespace driftless
