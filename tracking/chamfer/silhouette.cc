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

// Skin() and Project() of formulas.h. A position is written with a fourth number after it.
void PlaceVertices(const Lens& given, std::span<const MeshVertex> vertices, std::span<const Affine> camera_from_rest,
                   Float3* __restrict positions, Float2* __restrict projections) {
  const hn::CappedTag<float, 4> d;
  float columns[kMaxBones][4][4];
  for (std::size_t bone = 0; bone < camera_from_rest.size(); ++bone) {
    for (int at = 0; at < 16; ++at)
      columns[bone][at / 4][at % 4] = at % 4 < 3 ? camera_from_rest[bone].rows[at % 4][at / 4] : 0;
  }
  for (std::size_t index = 0; index < vertices.size(); ++index) {
    const MeshVertex& vertex = vertices[index];
    for (std::size_t lane = 0; lane < 3; lane += hn::Lanes(d)) {
      const auto moved = [&](int side) HWY_ATTR {
        const auto column = [&](int axis) HWY_ATTR { return hn::LoadU(d, columns[vertex.bones[side]][axis] + lane); };
        return hn::MulAdd(column(0), hn::Set(d, vertex.rest.x),
                          hn::MulAdd(column(1), hn::Set(d, vertex.rest.y),
                                     hn::MulAdd(column(2), hn::Set(d, vertex.rest.z), column(3))));
      };
      hn::StoreU(hn::MulAdd(hn::Sub(moved(0), moved(1)), hn::Set(d, vertex.first_weight), moved(1)), d,
                 reinterpret_cast<float*>(positions + index) + lane);
    }
  }
  const Lens lens = given;
  for (std::size_t index = 0; index < vertices.size(); ++index) projections[index] = Project(lens, positions[index]);
}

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
HWY_EXPORT(PlaceVertices);

Silhouette::Silhouette() {
  winding_changes_.reserve(kMaxGridSide * kMaxGridSide + kMaxVectorBytes);
  cells_.reserve(kMaxGridSide * kMaxGridSide);
}

void Silhouette::SetMesh(const SkinnedMesh& mesh) {
  if (mesh.revision == 0 || mesh.revision != mesh_.revision) mesh_ = mesh;
  positions_.resize(mesh.vertices.size() + 1);
  projections_.resize(mesh.vertices.size());
  faces_camera_.resize(mesh.triangles.size());
  contour_.resize(mesh.edges.size());
  outline_.clear();
  outline_.reserve(mesh.edges.size());
  outline_ends_.reserve(mesh.edges.size());
}

void Silhouette::Render(const Grid& grid, const Covers& covers, std::span<const Affine> camera_from_rest) {
  HWY_DYNAMIC_DISPATCH(PlaceVertices)(grid.lens, mesh_.vertices, camera_from_rest, positions_.data(),
                                      projections_.data());
  const std::span<const ContourEdge> contour = FindContour();

  const int stride = RoundUpToVector(grid.width);
  GrowTo(stride * grid.height + kMaxVectorBytes, winding_changes_);
  for (const ContourEdge& edge : contour) {
    ForEachCrossing(grid, projections_[edge.from], projections_[edge.to],
                    [&](int row, int column, int change) { winding_changes_[row * stride + column] += change; });
  }
  cell_count_ = grid.width * grid.height;
  GrowTo(cell_count_, cells_);
  HWY_DYNAMIC_DISPATCH(FillRuns)(grid.width, grid.height, winding_changes_.data(), cells_.data());

  outline_.clear();
  outline_ends_.clear();
  for (const auto& [from, to, part] : contour) {
    OutlinePoint point;
    if (MakeOutlinePoint(grid, cells_.data(), covers, positions_[from], positions_[to], projections_[from],
                         projections_[to], part, point)) {
      outline_.push_back(point);
      outline_ends_.push_back({from, to});
    }
  }
}

std::span<const Silhouette::ContourEdge> Silhouette::FindContour() {
  // Copies, which the stores of bytes cannot alias.
  const Float2* const projections = projections_.data();
  std::uint8_t *const faces_camera = faces_camera_.data(), *next = faces_camera;
  for (const auto& [corners] : std::span(mesh_.triangles))
    *next++ = FacesCamera(projections[corners[0]], projections[corners[1]], projections[corners[2]]) ? 1 : 0;
  // Without a branch, which would be mispredicted at each of the contour's edges.
  ContourEdge* end = contour_.data();
  for (const MeshEdge& edge : mesh_.edges) {
    const int forward = faces_camera[edge.forward_triangle], turn = (edge.to - edge.from) * forward;
    *end = {edge.to - turn, edge.from + turn, edge.part};
    end += forward ^ faces_camera[edge.backward_triangle];
  }
  return {contour_.data(), end};
}

}  // namespace driftless
#endif
