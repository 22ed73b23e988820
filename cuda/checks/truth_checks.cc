#include <algorithm>
#include <array>
#include <bit>
#include <cmath>

#include "cuda/checks/checks.h"
#include "cuda/checks/reference_backend.h"
#include "cuda/contract/formulas.h"

namespace driftless {
namespace {

using std::to_string;
using Vector4 = std::array<double, 4>;  // A shift and a margin.

constexpr SceneOptions kFineScene{.seed = 21, .width = 220, .height = 240, .rings = 16, .sides = 12, .zoom = 0.9F};

Scene LoadDisplaced(ChamferBackend& backend, const SceneOptions& options, Float3 truth) {
  ReferenceBackend reference;
  Scene scene = MakeScene(options);
  Load(backend, scene, DrawFigure(reference, scene, truth));
  return scene;
}

template <typename T>
auto Bits(const T& value) {
  return std::bit_cast<std::array<std::uint32_t, sizeof(T) / 4>>(value);
}

PartOffsets WholeBodyOffsets(const Vector4& v) {
  PartOffsets offsets{.residual_scale = 0.05F};
  std::ranges::fill(offsets.parts, PartOffset{Float3(v[0], v[1], v[2]), static_cast<float>(v[3])});
  return offsets;
}

// Solves the whole body's normal equations, which are positive definite, by Gauss-Jordan elimination.
Vector4 GaussNewtonStep(const OutlineSums& sums) {
  double rows[4][5] = {};
  for (const PartSums& part : sums.parts) {
    for (int i = 0, entry = 0; i < 4; ++i) {
      rows[i][4] -= part.gradient[i];
      for (int j = i; j < 4; ++j) rows[j][i] = rows[i][j] += part.hessian[entry++];
    }
  }
  for (int pivot = 0; pivot < 4; ++pivot) {
    for (int i = 0; i < 4; ++i) {
      const double factor = i == pivot ? 0 : rows[i][pivot] / rows[pivot][pivot];
      for (int j = 0; j < 5; ++j) rows[i][j] -= factor * rows[pivot][j];
    }
  }
  return {rows[0][4] / rows[0][0], rows[1][4] / rows[1][1], rows[2][4] / rows[2][2], rows[3][4] / rows[3][3]};
}

// With no outline on the grid, or only that around one cell, each distance has a closed form.
Problem DistancesOfOneCell(ChamferBackend& backend) {
  const Grid grid{70, 67};
  for (const bool background : {false, true}) {
    for (const int lone : {-1, 0, 69, 31 * 70 + 31, 32 * 70 + 32, 17 * 70 + 46, 66 * 70, 67 * 70 - 1}) {
      Mask mask(grid.width * grid.height, background);
      if (lone >= 0) mask[lone] = !background;
      backend.SetMask(grid, mask);
      const std::vector<float> field = backend.ReadDistances();
      for (int i = 0; i < std::ssize(mask); ++i) {
        const int dx = i % grid.width - lone % grid.width, dy = i / grid.width - lone / grid.width;
        const double gap = lone < 0 ? kDistanceRange : std::clamp<double>(std::hypot(dx, dy), 1, kDistanceRange);
        if (std::abs(field.at(i) - (mask[i] != 0 ? 0.5 - gap : gap - 0.5)) <= 1e-5) continue;
        return "the distance at " + CellName(grid, i) + " is " + to_string(field[i]);
      }
    }
  }
  return std::nullopt;
}

// The first and last candidates are the ones that a wrong loop bound loses.
Problem SearchFindsTheTranslation(ChamferBackend& backend) {
  Lattice lattice = MakeLattice(4, 3, 1);
  lattice.steps[0] = {0.03F, 0.005F, 0};
  lattice.steps[2] = {0.02F, -0.01F, 0.25F};
  for (const int truth : {0, 101, CandidateCount(lattice) - 1}) {
    LoadDisplaced(backend, kFineScene, CandidateAt(lattice, truth).translation);
    const int found = backend.Search(lattice).index;
    if (found != truth) return "the search chose candidate " + to_string(found) + ", not " + to_string(truth);
  }
  return std::nullopt;
}

// An axis with no step repeats every candidate, here within a vector or warp, and there across blocks.
Problem SearchTakesTheFirstOfEquals(ChamferBackend& backend) {
  LoadDisplaced(backend, {}, {0, 0.04F, 0});
  Lattice lattice = MakeLattice(5, 3, 20);
  lattice.steps[0] = lattice.steps[2] = {};
  lattice.centre_pull = 0;
  const int found = backend.Search(lattice).index;
  if (found == 11 * (3 + 2)) return std::nullopt;
  return "the search chose candidate " + to_string(found) + ", which is not the first of the best";
}

// A lattice that one pass of a GPU's threads cannot cover, with the answer among its last candidates.
Problem SearchReachesTheEnd(ChamferBackend& backend) {
  const Float3 truth{0.3F, 0.1F, 0};
  LoadDisplaced(backend, {.seed = 17, .limbs = 3, .rings = 3, .sides = 4, .zoom = 0.7F}, truth);
  Lattice lattice = MakeLattice(200, 0, 400);
  lattice.steps[0] = {};
  lattice.steps[2] = 1.0F / 400 * truth;
  const SearchResult found = backend.Search(lattice);
  if (IsNear(found.translation, truth, 0.03F)) return std::nullopt;
  return "the search chose candidate " + to_string(found.index) + " of " + to_string(CandidateCount(lattice));
}

Problem EmptyOutline(ChamferBackend& backend) {
  const Lattice lattice = MakeLattice(3, 2, 1);
  for (const SceneOptions& options : {SceneOptions{.centre = {9, 0, 4}}, SceneOptions{.limbs = 1}}) {
    LoadDisplaced(backend, {}, {});  // Leaves an outline to forget.
    LoadDisplaced(backend, options, {});
    if (!backend.ReadOutline().empty()) return "a figure that is off the grid or unseen has an outline";
    const SearchResult found = backend.Search(lattice);
    if (found.index != CandidateCount(lattice) / 2 || found.cost != CandidateCost({}, 0, 0)) {
      return "with no outline, the search does not stay at the centre";
    }
    if (Bits(backend.Accumulate(RandomOffsets(1))) != Bits(OutlineSums{})) return "an empty outline has sums";
  }
  return std::nullopt;
}

// A cell is a centimetre wide here, and a metre of depth moves the outline by about 15 cells.
Problem GaussNewtonFindsTheTranslation(ChamferBackend& backend) {
  const Float3 truth{0.017F, -0.013F, 0.06F};
  LoadDisplaced(backend, kFineScene, truth);
  Vector4 estimate{};
  for (int iteration = 0; iteration < 4; ++iteration) {
    const Vector4 step = GaussNewtonStep(backend.Accumulate(WholeBodyOffsets(estimate)));
    for (int i = 0; i < 4; ++i) estimate[i] += step[i];
  }
  const double across = std::hypot(estimate[0] - truth.x, estimate[1] - truth.y);
  const double along = std::abs(estimate[2] - truth.z);
  if (across < 0.002 && along < 0.015 && std::abs(estimate[3]) < 0.002) return std::nullopt;
  return "the fit is off by " + to_string(across) + " m across, " + to_string(along) + " m in depth and " +
         to_string(estimate[3]) + " m in margin";
}

// Gauss-Newton holds each point's weight, and descends half the weighted sum of squared residuals.
Problem GradientMatchesFiniteDifferences(ChamferBackend& backend) {
  // One limb, because in a crevice between two the nearest outline is not the point's own.
  Scene scene = MakeScene({.seed = 22, .width = 300, .height = 300, .limbs = 1, .rings = 60, .sides = 24});
  for (MeshEdge& edge : scene.mesh.edges) edge.part = 0;
  ReferenceBackend reference;
  Load(backend, scene, DrawFigure(reference, scene, {}));
  const Grid& grid = scene.grid;
  const std::vector<float> field = backend.ReadDistances();
  const Vector4 steps{0.005, 0.005, 0.05, 0.005};  // About half a cell, to span the mask's staircase.
  for (int axis = 0; axis < 4; ++axis) {
    Vector4 start{};
    start[axis] = 3 * steps[axis];
    const PartOffsets offsets = WholeBodyOffsets(start);
    double numeric = 0, analytic = 0;
    for (const PartSums& part : backend.Accumulate(offsets).parts) analytic += part.gradient[axis];
    for (const OutlinePoint& point : backend.ReadOutline()) {
      PartSums alone;
      AddPoint(grid, field.data(), point, offsets.parts[0], offsets.residual_scale, alone);
      if (alone.matched_length == 0) continue;
      for (const double sign : {-1, 1}) {
        Vector4 offset = start;
        offset[axis] += sign * steps[axis];
        const Float3 moved = point.position + Float3(offset[0], offset[1], offset[2]);
        const float cells = Interpolate(grid, field.data(), Project(grid.lens, moved));
        const double residual = cells * MetresPerCell(grid.lens, moved) + offset[3];
        numeric += sign * alone.matched_length * residual * residual / (4 * steps[axis]);
      }
    }
    // The mesh's normals only approximate the field's gradient.
    if (std::abs(analytic - numeric) < 0.1 * std::abs(numeric)) continue;
    return "gradient " + to_string(axis) + " is " + to_string(analytic) + ", not " + to_string(numeric);
  }
  return std::nullopt;
}

Problem CoversHideTheOutlineUnderThem(ChamferBackend& backend) {
  const Scene scene = MakeScene({});
  Load(backend, scene, RandomBlobs(scene.grid.width, scene.grid.height, 1));
  const std::vector<OutlinePoint> whole = backend.ReadOutline();
  if (whole.empty()) return "there is no outline";
  Covers covers{.count = kMaxCovers};
  const Cover disc = covers.discs[kMaxCovers - 1] = {Project(scene.grid.lens, whole.front().position), 20};
  backend.SetCovers(covers);
  backend.Render(scene.camera_from_rest);
  const std::vector<OutlinePoint> rest = backend.ReadOutline();
  backend.SetCovers({});

  const auto count_within = [&](const std::vector<OutlinePoint>& points, float radius) {
    return std::ranges::count_if(points, [&](const OutlinePoint& point) {
      const Float2 cell = Project(scene.grid.lens, point.position);
      return std::hypot(cell.x - disc.centre.x, cell.y - disc.centre.y) < radius;
    });
  };
  const float slack = 2 * kProbeReach;
  if (count_within(rest, disc.radius - slack) > 0) return "points under a cover remain";
  if (std::ssize(rest) < std::ssize(whole) - count_within(whole, disc.radius + slack)) return "clear points are gone";
  return std::nullopt;
}

// Whatever came before, and whatever the caller does with its buffers after a call.
Problem AnswersRepeatExactly(ChamferBackend& backend) {
  const Scene scene = MakeScene({});
  const Mask mask = RandomBlobs(scene.grid.width, scene.grid.height, 1);
  const auto answers = [&] {
    return std::pair(Bits(backend.Search(MakeLattice(3, 3, 2))), Bits(backend.Accumulate(RandomOffsets(1))));
  };
  Load(backend, scene, mask);
  const auto first = answers();

  const Scene other = MakeScene({.seed = 2, .width = 140, .height = 90});
  backend.SetMask(other.grid, RandomBlobs(other.grid.width, other.grid.height, 2));
  backend.Render(other.camera_from_rest);
  Mask reused_mask = mask;
  backend.SetMask(scene.grid, reused_mask);
  std::ranges::fill(reused_mask, 0);
  backend.Render(other.camera_from_rest);
  std::vector<Affine> reused_pose = scene.camera_from_rest;
  backend.Render(reused_pose);
  std::ranges::fill(reused_pose, Affine{});
  if (answers() != first) return "the same input gave a different answer";
  return std::nullopt;
}

}  // namespace

std::vector<Check> TruthChecks() {
  return {{"DistancesOfOneCell", DistancesOfOneCell},
          {"SearchFindsTheTranslation", SearchFindsTheTranslation},
          {"SearchTakesTheFirstOfEquals", SearchTakesTheFirstOfEquals},
          {"SearchReachesTheEnd", SearchReachesTheEnd},
          {"EmptyOutline", EmptyOutline},
          {"GaussNewtonFindsTheTranslation", GaussNewtonFindsTheTranslation},
          {"GradientMatchesFiniteDifferences", GradientMatchesFiniteDifferences},
          {"CoversHideTheOutlineUnderThem", CoversHideTheOutlineUnderThem},
          {"AnswersRepeatExactly", AnswersRepeatExactly}};
}

}  // namespace driftless
