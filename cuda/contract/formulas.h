#pragma once

// The arithmetic on one vertex, edge, cell or point, shared by the kernels, the CPU back end and the reference.

#include <cfloat>
#include <cmath>
#include <cstdint>

#include "cuda/contract/types.h"

namespace driftless {

inline constexpr float kNearestDepth = 0.1F;
// How far from an outline, in cells, the picture is probed along the normal.
inline constexpr float kProbeReach = 1.5F;
// The cost of a point off the grid: dearer than a good match and cheaper than a miss, so that leaving gains nothing.
inline constexpr float kOffGridCost = 0.7F;
// The cost of an outline at right angles to that of the mask.
inline constexpr float kMisalignmentCost = 0.4F;

// Unlike fminf and fmaxf, these compile to one instruction on the CPU. A NaN in `a` gives `b`.
DRIFTLESS_FORMULA float Smaller(float a, float b) { return a < b ? a : b; }
DRIFTLESS_FORMULA float Larger(float a, float b) { return a > b ? a : b; }

DRIFTLESS_FORMULA Float3 operator+(Float3 a, Float3 b) { return {a.x + b.x, a.y + b.y, a.z + b.z}; }
DRIFTLESS_FORMULA Float3 operator*(float k, Float3 a) { return {k * a.x, k * a.y, k * a.z}; }

DRIFTLESS_FORMULA Float3 Transform(const Affine& a, Float3 p) {
  const auto& m = a.rows;
  return {m[0][0] * p.x + m[0][1] * p.y + m[0][2] * p.z + m[0][3],
          m[1][0] * p.x + m[1][1] * p.y + m[1][2] * p.z + m[1][3],
          m[2][0] * p.x + m[2][1] * p.y + m[2][2] * p.z + m[2][3]};
}

DRIFTLESS_FORMULA Float3 Skin(const MeshVertex& vertex, const Affine* camera_from_rest) {
  return vertex.first_weight * Transform(camera_from_rest[vertex.bones[0]], vertex.rest) +
         (1 - vertex.first_weight) * Transform(camera_from_rest[vertex.bones[1]], vertex.rest);
}

DRIFTLESS_FORMULA float Depth(Float3 point) { return Larger(point.z, kNearestDepth); }

DRIFTLESS_FORMULA Float2 Project(const Lens& lens, Float3 point) {
  const float inverse_depth = 1 / Depth(point);
  const float x = point.x * inverse_depth;
  const float y = point.y * inverse_depth;
  const float r2 = Smaller(x * x + y * y, lens.max_radius_squared);
  const float radial =
      (1 + r2 * (lens.k1 + r2 * (lens.k2 + r2 * lens.k3))) / (1 + r2 * (lens.k4 + r2 * (lens.k5 + r2 * lens.k6)));
  const float scale = radial + 2 * (lens.p1 * y + lens.p2 * x);
  return {lens.fx * (x * scale + lens.p2 * r2) + lens.cx, lens.fy * (y * scale + lens.p1 * r2) + lens.cy};
}

DRIFTLESS_FORMULA float MetresPerCell(const Lens& lens, Float3 point) { return Depth(point) / lens.fx; }

// Whether `cell` is at least `border` cells inside the outermost centres. False for NaN.
DRIFTLESS_FORMULA bool IsOnGrid(const Grid& grid, Float2 cell, float border) {
  return cell.x >= border && cell.y >= border && cell.x < static_cast<float>(grid.width - 1) - border &&
         cell.y < static_cast<float>(grid.height - 1) - border;
}

DRIFTLESS_FORMULA int NearestIndex(const Grid& grid, Float2 cell) {
  // NOLINTNEXTLINE(bugprone-incorrect-roundings): cells on the grid are not negative.
  return static_cast<int>(cell.y + 0.5F) * grid.width + static_cast<int>(cell.x + 0.5F);
}

DRIFTLESS_FORMULA Float2 Along(Float2 cell, Float2 normal, float distance) {
  return {cell.x + distance * normal.x, cell.y + distance * normal.y};
}

// ---- Silhouette. A closed mesh covers a cell when its contour (the edges between a triangle that faces the camera and
// one that does not) winds around that cell, so only the contour is drawn.

DRIFTLESS_FORMULA bool FacesCamera(Float2 a, Float2 b, Float2 c) {
  return (b.x - a.x) * (c.y - a.y) < (b.y - a.y) * (c.x - a.x);
}

// Calls add(row, column, change) where a contour edge crosses each row; `from` and `to` run as in the triangle that
// faces the camera. A cell is covered when the changes up to and including its column sum to more than zero.
template <typename Add>
DRIFTLESS_FORMULA void ForEachCrossing(const Grid& grid, Float2 from, Float2 to, Add add) {
  const auto height = static_cast<float>(grid.height);
  const auto first = static_cast<int>(ceilf(Smaller(Larger(Smaller(from.y, to.y), 0), height)));
  const auto end = static_cast<int>(ceilf(Smaller(Larger(Larger(from.y, to.y), 0), height)));
  const float slope = (to.x - from.x) / (to.y - from.y);
  for (int row = first; row < end; ++row) {
    const float x = Larger(from.x + (static_cast<float>(row) - from.y) * slope, 0);
    if (x <= static_cast<float>(grid.width - 1)) add(row, static_cast<int>(ceilf(x)), to.y > from.y ? 1 : -1);
  }
}

DRIFTLESS_FORMULA bool IsCovered(const Covers& covers, Float2 cell) {
  for (int index = 0; index < covers.count; ++index) {
    const Cover& disc = covers.discs[index];
    const float dx = cell.x - disc.centre.x;
    const float dy = cell.y - disc.centre.y;
    if (dx * dx + dy * dy < disc.radius * disc.radius) return true;
  }
  return false;
}

// Makes the point of a contour edge, directed as above. Returns false where the edge is off the grid, too short to have
// a direction, or lies against another part of the silhouette or a cover.
DRIFTLESS_FORMULA bool MakeOutlinePoint(const Grid& grid, const std::uint8_t* silhouette, const Covers& covers,
                                        Float3 from, Float3 to, Float2 from_cell, Float2 to_cell, int part,
                                        OutlinePoint& point) {
  const float dx = to_cell.x - from_cell.x;
  const float dy = to_cell.y - from_cell.y;
  const float cells = sqrtf(dx * dx + dy * dy);
  if (part == kUnseenPart || !(cells > 0.25F)) return false;
  const Float2 normal{-dy / cells, dx / cells};
  const Float2 probe = Along({from_cell.x + dx / 2, from_cell.y + dy / 2}, normal, kProbeReach);
  if (!IsOnGrid(grid, probe, 0) || silhouette[NearestIndex(grid, probe)] != 0 || IsCovered(covers, probe)) return false;
  const Float3 middle = 0.5F * (from + to);
  point = {middle, normal, cells * MetresPerCell(grid.lens, middle), part};
  return true;
}

// ---- Distance field, in cells: negative inside the mask, and zero halfway between cells of different kinds.

DRIFTLESS_FORMULA float SignedDistance(int squared_distance, bool inside) {
  const float distance = Smaller(sqrtf(static_cast<float>(squared_distance)), kDistanceRange) - 0.5F;
  return inside ? -distance : distance;
}

DRIFTLESS_FORMULA float Interpolate(const Grid& grid, const float* field, Float2 cell) {
  const auto column = static_cast<int>(cell.x);
  const auto row = static_cast<int>(cell.y);
  const float right = cell.x - static_cast<float>(column);
  const float down = cell.y - static_cast<float>(row);
  const float* above = field + row * grid.width + column;
  const float* below = above + grid.width;
  return (1 - down) * (above[0] + right * (above[1] - above[0])) + down * (below[0] + right * (below[1] - below[0]));
}

// ---- Search.

DRIFTLESS_FORMULA int CandidateCount(const Lattice& lattice) {
  return (2 * lattice.reach[0] + 1) * (2 * lattice.reach[1] + 1) * (2 * lattice.reach[2] + 1);
}

struct Candidate {
  Float3 translation;
  float penalty = 0;
};

DRIFTLESS_FORMULA Candidate CandidateAt(const Lattice& lattice, int index) {
  Candidate candidate;
  for (int axis = 0; axis < 3; ++axis) {
    const int reach = lattice.reach[axis];
    const auto n = static_cast<float>(index % (2 * reach + 1) - reach);
    index /= 2 * reach + 1;
    candidate.translation = candidate.translation + n * lattice.steps[axis];
    if (reach > 0) candidate.penalty += lattice.centre_pull * n * n / static_cast<float>(reach * reach);
  }
  return candidate;
}

// From 0 to 1. Probing on both sides makes an outline that faces the wrong way a miss. Misses are measured in metres at
// the candidate's depth, so a body gains nothing by shrinking into the distance.
DRIFTLESS_FORMULA float PointCost(const Grid& grid, const float* field, const OutlinePoint& point, Float3 translation,
                                  float truncation) {
  const Float3 moved = point.position + translation;
  const Float2 cell = Project(grid.lens, moved);
  if (!IsOnGrid(grid, cell, 2 * kProbeReach)) return kOffGridCost;
  const float outer = field[NearestIndex(grid, Along(cell, point.normal, kProbeReach))];
  const float inner = field[NearestIndex(grid, Along(cell, point.normal, -kProbeReach))];
  // The quotients are the same for every point, so a loop divides once.
  const float miss = fabsf(outer + inner) * Depth(moved) * (0.5F / (grid.lens.fx * truncation));
  const float misalignment = Larger(1 - (outer - inner) * (0.5F / kProbeReach), 0);
  return Smaller(miss + kMisalignmentCost * misalignment, 1);
}

// `weighted_cost` sums length * PointCost() over the outline, and `length` sums the lengths.
DRIFTLESS_FORMULA float CandidateCost(const Candidate& candidate, float weighted_cost, float length) {
  return (length > 0 ? weighted_cost / length : 1) + candidate.penalty;
}

// No initialisers, which a GPU's shared memory forbids.
struct Score {
  float cost;
  int index;
};

// Loses to every candidate, and is still a valid answer if all costs are NaN.
DRIFTLESS_FORMULA Score WorstScore() { return {FLT_MAX, 0}; }

// A total order, so it does not show in which order candidates are scored.
DRIFTLESS_FORMULA Score Better(Score a, Score b) {
  return b.cost < a.cost || (b.cost == a.cost && b.index < a.index) ? b : a;
}

DRIFTLESS_FORMULA SearchResult ResultOf(const Lattice& lattice, Score best) {
  return {best.index, CandidateAt(lattice, best.index).translation, best.cost};
}

// ---- Refinement.

DRIFTLESS_FORMULA void AddPoint(const Grid& grid, const float* field, const OutlinePoint& point,
                                const PartOffset& offset, float residual_scale, PartSums& sums) {
  const Float3 moved = point.position + offset.shift;
  const Float2 cell = Project(grid.lens, moved);
  if (!IsOnGrid(grid, cell, 2 * kProbeReach)) return;
  const float outer = Interpolate(grid, field, Along(cell, point.normal, kProbeReach));
  const float inner = Interpolate(grid, field, Along(cell, point.normal, -kProbeReach));
  const float cosine = Smaller(Larger((outer - inner) / (2 * kProbeReach), 0), 1);
  const float residual = Interpolate(grid, field, cell) * MetresPerCell(grid.lens, moved) + offset.margin;
  const float relative = residual / residual_scale;
  const float closeness = 1 / (1 + relative * relative);
  const float weight = point.length * cosine * cosine * closeness * closeness;

  // The mesh's normal stands in for the field's gradient, which a ragged mask makes noisy.
  const Float2 n = point.normal;
  const float jacobian[4] = {n.x, n.y, -(n.x * moved.x + n.y * moved.y) / Depth(moved), 1};
  int entry = 0;
  for (int i = 0; i < 4; ++i) {
    sums.gradient[i] += weight * jacobian[i] * residual;
    for (int j = i; j < 4; ++j) sums.hessian[entry++] += weight * jacobian[i] * jacobian[j];
  }
  sums.seen_length += point.length;
  sums.matched_length += weight;
}

}  // namespace driftless
