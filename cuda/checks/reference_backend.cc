#include "cuda/checks/reference_backend.h"

#include <algorithm>
#include <cmath>

#include "cuda/contract/shot_formulas.h"

namespace driftless {
namespace {

// Tries every offset within range, for a whole row at a time so that the compiler can keep the checks quick.
std::vector<std::uint8_t> SquaredDistancesInRow(const Grid& grid, std::span<const std::uint8_t> mask, int row) {
  const int width = grid.width;
  std::vector<std::uint8_t> result(width, kDistanceRange * kDistanceRange);
  std::uint8_t* const least = result.data();
  const std::uint8_t* own = &mask[row * width];
  for (int y = std::max(row - kDistanceRange, 0); y <= std::min(row + kDistanceRange, grid.height - 1); ++y) {
    const std::uint8_t* other = &mask[y * width];
    for (int dx = -kDistanceRange; dx <= kDistanceRange; ++dx) {
      const auto squared = static_cast<std::uint8_t>(std::min(dx * dx + (y - row) * (y - row), 255));
      const int end = std::min(width, width - dx);
      for (int x = std::max(0, -dx); x < end; ++x) {
        const std::uint8_t distance = (own[x] == 0) == (other[x + dx] == 0) ? 255 : squared;
        least[x] = std::min(least[x], distance);
      }
    }
  }
  return result;
}

double Side(Float2 from, Float2 to, double x, double y) {
  return (double{to.x} - from.x) * (y - from.y) - (double{to.y} - from.y) * (x - from.x);
}

void FillTriangle(const Grid& grid, Float2 a, Float2 b, Float2 c, std::vector<std::uint8_t>& silhouette) {
  const auto clamped = [](float value, int side) { return static_cast<int>(std::clamp<float>(value, 0, side - 1)); };
  const auto [left, right] = std::minmax({a.x, b.x, c.x});
  const auto [top, bottom] = std::minmax({a.y, b.y, c.y});
  for (int y = clamped(top, grid.height); y <= clamped(bottom, grid.height); ++y) {
    for (int x = clamped(left, grid.width); x <= clamped(right, grid.width); ++x) {
      const auto [least, most] = std::minmax({Side(a, b, x, y), Side(b, c, x, y), Side(c, a, x, y)});
      if ((least < 0) != (most > 0)) silhouette[y * grid.width + x] = 1;
    }
  }
}

std::uint8_t CellLevel(const Cutout& cutout, int plane, int column, int row) {
  const int by = plane == 0 ? 1 : 2;
  const auto pixel = [&](int right, int down) -> int {
    const int x = cutout.left + column * cutout.step + (cutout.step - 1 + right) / 2;
    const int y = cutout.top + row * cutout.step + (cutout.step - 1 + down) / 2;
    return cutout.planes[plane].pixels[y / by * cutout.planes[plane].stride + x / by];
  };
  return ((pixel(0, 0) + pixel(1, 0) + 1) / 2 + (pixel(0, 1) + pixel(1, 1) + 1) / 2 + 1) / 2;
}

}  // namespace

void ReferenceBackend::Segment(const Shot& shot, std::span<std::uint8_t> mask) {
  const int width = shot.cutout.width, height = shot.cutout.height, count = width * height;
  std::vector<std::uint8_t> seen(3 * count), votes(count);
  for (int i = 0; i < 3 * count; ++i) seen[i] = CellLevel(shot.cutout, i / count, i % width, i % count / width);
  SampledShot cells{seen.data()};
  if (const StageCells* stage = shot.stage)
    cells = {seen.data(), &stage->levels[stage->StartOf(shot.cutout)], static_cast<std::size_t>(stage->width),
             stage->PlaneBytes()};
  for (int i = 0; i < count; ++i) votes[i] = ShowsActor(shot, cells, i % width, i / width);
  for (int i = 0; i < count; ++i) {
    int sum = 0;
    for (int near = 0; near < 9; ++near) {
      sum += votes[std::clamp(i / width + near / 3 - 1, 0, height - 1) * width +
                   std::clamp(i % width + near % 3 - 1, 0, width - 1)];
    }
    mask[i] = sum >= 5;
  }
}

void ReferenceBackend::SetMask(const Grid& grid, std::span<const std::uint8_t> mask) {
  grid_ = grid;
  field_.clear();
  for (int row = 0; row < grid.height; ++row) {
    for (const int squared : SquaredDistancesInRow(grid, mask, row)) {
      field_.push_back(SignedDistance(squared, mask[field_.size()] != 0));
    }
  }
}

void ReferenceBackend::Render(std::span<const Affine> camera_from_rest) {
  std::vector<Float3> positions;
  std::vector<Float2> cells;
  for (const MeshVertex& vertex : mesh_.vertices) {
    positions.push_back(Skin(vertex, camera_from_rest.data()));
    cells.push_back(Project(grid_.lens, positions.back()));
  }

  silhouette_.assign(field_.size(), 0);
  std::vector<bool> faces_camera;
  for (const MeshTriangle& triangle : mesh_.triangles) {
    const auto [a, b, c] = triangle.corners;
    FillTriangle(grid_, cells[a], cells[b], cells[c], silhouette_);
    faces_camera.push_back(FacesCamera(cells[a], cells[b], cells[c]));
  }

  outline_.clear();
  for (MeshEdge edge : mesh_.edges) {
    if (faces_camera[edge.forward_triangle] == faces_camera[edge.backward_triangle]) continue;
    if (faces_camera[edge.backward_triangle]) std::swap(edge.from, edge.to);
    OutlinePoint point;
    if (MakeOutlinePoint(grid_, silhouette_.data(), covers_, positions[edge.from], positions[edge.to], cells[edge.from],
                         cells[edge.to], edge.part, point)) {
      outline_.push_back(point);
    }
  }
}

SearchResult ReferenceBackend::Search(const Lattice& lattice) {
  SearchResult best;
  for (int index = 0; index < CandidateCount(lattice); ++index) {
    const Candidate candidate = CandidateAt(lattice, index);
    double weighted_cost = 0, length = 0;
    for (const OutlinePoint& point : outline_) {
      weighted_cost += point.length * PointCost(grid_, field_.data(), point, candidate.translation, lattice.truncation);
      length += point.length;
    }
    const float cost = CandidateCost(candidate, weighted_cost, length);
    if (index == 0 || cost < best.cost) best = {index, candidate.translation, cost};
  }
  return best;
}

OutlineSums ReferenceBackend::Accumulate(const PartOffsets& offsets) {
  OutlineSums sums;
  for (const OutlinePoint& point : outline_) {
    AddPoint(grid_, field_.data(), point, offsets.parts[point.part], offsets.residual_scale, sums.parts[point.part]);
  }
  return sums;
}

}  // namespace driftless
