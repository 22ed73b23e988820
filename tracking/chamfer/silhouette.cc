#include "tracking/chamfer/silhouette.h"

#include <algorithm>

#include "cuda/contract/formulas.h"
#include "tracking/simd.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "tracking/chamfer/silhouette.cc"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace driftless::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

// Sums each row's changes into runs of cells, and clears them. A row has few, so vectors skip the gaps.
void FillRuns(int width, int height, std::int16_t* changes, std::uint8_t* cells) {
  const hn::CappedTag<std::int16_t, kMaxVectorBytes / 2> d;
  std::fill_n(cells, width * height, 0);
  for (int y = 0; y < height; ++y, changes += RoundUpToVector(width), cells += width) {
    int winding = 0;
    int run_start = 0;
    for (int x = 0; x < width;) {
      const auto lane = static_cast<int>(hn::FindFirstTrue(d, hn::Ne(hn::LoadU(d, changes + x), hn::Zero(d))));
      x += lane < 0 ? static_cast<int>(hn::Lanes(d)) : lane;
      if (lane < 0 || x >= width) continue;
      if (winding > 0) std::fill(cells + run_start, cells + x, 1);
      winding += changes[x];
      changes[x] = 0;
      run_start = x++;
    }
    if (winding > 0) std::fill(cells + run_start, cells + width, 1);
  }
}

}  // namespace driftless::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace driftless {

HWY_EXPORT(FillRuns);

Silhouette::Silhouette()
    : winding_changes_(kMaxGridSide * kMaxGridSide + kMaxVectorBytes), cells_(kMaxGridSide * kMaxGridSide) {}

void Silhouette::SetMesh(const SkinnedMesh& mesh) {
  if (mesh.revision == 0 || mesh.revision != mesh_.revision) mesh_ = mesh;
  positions_.resize(mesh.vertices.size());
  projections_.resize(mesh.vertices.size());
  faces_camera_.resize(mesh.triangles.size());
  contour_.reserve(mesh.edges.size());
  outline_.clear();
  outline_.reserve(mesh.edges.size());
  outline_ends_.reserve(mesh.edges.size());
}

void Silhouette::Render(const Grid& grid, const Covers& covers, std::span<const Affine> camera_from_rest) {
  for (std::size_t i = 0; i < positions_.size(); ++i) {
    positions_[i] = Skin(mesh_.vertices[i], camera_from_rest.data());
    projections_[i] = Project(grid.lens, positions_[i]);
  }
  FindContour();

  const int stride = RoundUpToVector(grid.width);
  for (const ContourEdge& edge : contour_) {
    ForEachCrossing(grid, projections_[edge.from], projections_[edge.to],
                    [&](int row, int column, int change) { winding_changes_[row * stride + column] += change; });
  }
  cell_count_ = grid.width * grid.height;
  HWY_DYNAMIC_DISPATCH(FillRuns)(grid.width, grid.height, winding_changes_.data(), cells_.data());

  outline_.clear();
  outline_ends_.clear();
  for (const auto& [from, to, part] : contour_) {
    OutlinePoint point;
    if (MakeOutlinePoint(grid, cells_.data(), covers, positions_[from], positions_[to], projections_[from],
                         projections_[to], part, point)) {
      outline_.push_back(point);
      outline_ends_.push_back({from, to});
    }
  }
}

void Silhouette::FindContour() {
  for (std::size_t i = 0; i < faces_camera_.size(); ++i) {
    const auto& [a, b, c] = mesh_.triangles[i].corners;
    faces_camera_[i] = FacesCamera(projections_[a], projections_[b], projections_[c]) ? 1 : 0;
  }
  contour_.clear();
  for (const MeshEdge& edge : mesh_.edges) {
    const int facing = faces_camera_[edge.forward_triangle] - faces_camera_[edge.backward_triangle];
    if (facing > 0) contour_.push_back({edge.from, edge.to, edge.part});
    if (facing < 0) contour_.push_back({edge.to, edge.from, edge.part});
  }
}

}  // namespace driftless
#endif
