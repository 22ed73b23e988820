#include <algorithm>
#include <cmath>

#include "cuda/contract/differences.h"
#include "cuda/contract/formulas.h"

namespace driftless {
namespace {

// A vertex beside the camera projects far off the grid, where floats are coarser.
float Rounding(Float2 cell) { return kRoundingCells + 1e-5F * std::hypot(cell.x, cell.y); }

// Tells which cells and edges of a scene are so close to a decision that rounding may make it.
class Borderlines {
 public:
  explicit Borderlines(const Scene& scene) : scene_(scene) {
    for (const MeshVertex& vertex : scene.mesh.vertices) {
      positions_.push_back(Skin(vertex, scene.camera_from_rest.data()));
      cells_.push_back(Project(scene.grid.lens, positions_.back()));
    }
  }

  Float3 Middle(const MeshEdge& edge) const { return 0.5F * (positions_[edge.from] + positions_[edge.to]); }

  bool HasCell(int index) const {
    const int column = index % scene_.grid.width;
    const int row = index / scene_.grid.width;
    return std::ranges::any_of(scene_.mesh.edges, [&](const MeshEdge& edge) {
      const Float2 a = cells_[edge.from], b = cells_[edge.to];
      const double dx = b.x - a.x, dy = b.y - a.y, x = column - a.x, y = row - a.y;
      const double along = std::clamp((x * dx + y * dy) / (dx * dx + dy * dy), 0.0, 1.0);
      return std::hypot(x - along * dx, y - along * dy) <= std::max(Rounding(a), Rounding(b));
    });
  }

  bool HasEdge(const MeshEdge& edge, const Mask& silhouette, const Mask& other_silhouette) const {
    const int verdict = Verdict(edge, silhouette, {});
    if (Verdict(edge, other_silhouette, {}) != verdict) return true;
    for (const int triangle : {edge.forward_triangle, edge.backward_triangle}) {
      for (const int vertex : scene_.mesh.triangles[triangle].corners) {
        for (const Float2 direction : {Float2{1, 0}, Float2{-1, 0}, Float2{0, 1}, Float2{0, -1}}) {
          if (Verdict(edge, silhouette, {vertex, direction}) != verdict) return true;
        }
      }
    }
    return false;
  }

 private:
  struct Nudge {
    int vertex = -1;
    Float2 direction;
  };

  // The direction in which the edge gives an outline point, or 0.
  int Verdict(const MeshEdge& edge, const Mask& silhouette, Nudge nudge) const {
    const auto cell = [&](int vertex) {
      return Along(cells_[vertex], nudge.direction, vertex == nudge.vertex ? Rounding(cells_[vertex]) : 0);
    };
    const auto faces = [&](int triangle) {
      const auto& corners = scene_.mesh.triangles[triangle].corners;
      return static_cast<int>(FacesCamera(cell(corners[0]), cell(corners[1]), cell(corners[2])));
    };
    const int direction = faces(edge.forward_triangle) - faces(edge.backward_triangle);
    const int from = direction > 0 ? edge.from : edge.to;
    const int to = direction > 0 ? edge.to : edge.from;
    OutlinePoint point;
    const bool has_point = MakeOutlinePoint(scene_.grid, silhouette.data(), no_covers_, positions_[from],
                                            positions_[to], cell(from), cell(to), edge.part, point);
    return has_point ? direction : 0;
  }

  const Scene& scene_;
  Covers no_covers_;
  std::vector<Float3> positions_;
  std::vector<Float2> cells_;
};

bool HaveSameShape(const Lens& lens, const OutlinePoint& a, const OutlinePoint& b) {
  const float rounding = Rounding(Project(lens, b.position)) * MetresPerCell(lens, b.position) + 1e-5F * b.length;
  return a.part == b.part && std::abs(a.length - b.length) <= rounding &&
         std::hypot(a.normal.x - b.normal.x, a.normal.y - b.normal.y) <= rounding / b.length;
}

}  // namespace

Problem CompareRenderings(ChamferBackend& tested, ChamferBackend& trusted, const Scene& scene) {
  const Borderlines borderlines(scene);
  const Mask found_cells = tested.ReadSilhouette();
  const Mask expected_cells = trusted.ReadSilhouette();
  if (found_cells.size() != expected_cells.size()) return "the silhouette has the wrong size";
  for (int i = 0; i < std::ssize(found_cells); ++i) {
    if (found_cells[i] == expected_cells[i] || (found_cells[i] <= 1 && borderlines.HasCell(i))) continue;
    return "the silhouette differs at " + CellName(scene.grid, i);
  }

  const std::vector<OutlinePoint> found = tested.ReadOutline();
  const std::vector<OutlinePoint> expected = trusted.ReadOutline();
  std::size_t next_found = 0, next_expected = 0;
  for (const MeshEdge& edge : scene.mesh.edges) {
    const auto take = [&](const std::vector<OutlinePoint>& outline, std::size_t& next) {
      const bool is_next = next < outline.size() && IsNear(outline[next].position, borderlines.Middle(edge), 1e-5F);
      return is_next ? &outline[next++] : nullptr;
    };
    const OutlinePoint* a = take(found, next_found);
    const OutlinePoint* b = take(expected, next_expected);
    const bool agree = a != nullptr && b != nullptr ? HaveSameShape(scene.grid.lens, *a, *b) : a == b;
    if (agree || borderlines.HasEdge(edge, expected_cells, found_cells)) continue;
    return "the outline differs between vertices " + std::to_string(edge.from) + " and " + std::to_string(edge.to);
  }
  if (next_found < found.size() || next_expected < expected.size()) return "the outline has a point on no edge";
  return std::nullopt;
}

}  // namespace driftless
