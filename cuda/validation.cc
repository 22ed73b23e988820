#include "cuda/validation.h"

#include <algorithm>
#include <stdexcept>
#include <utility>

namespace driftless {
namespace {

// Leaves the kernels room to count past the last candidate in an int.
constexpr double kMaxCandidates = 1 << 30;
constexpr int kMaxReach = 1 << 15;  // Its square fits in an int.

void Require(bool condition, const char* complaint) {
  if (!condition) throw std::invalid_argument(complaint);
}

template <typename T>
bool IsIndex(int index, const std::vector<T>& items) {
  return index >= 0 && index < std::ssize(items);
}

void ValidateLattice(const Lattice& lattice) {
  double candidates = 1;
  for (const int reach : lattice.reach) {
    Require(reach >= 0 && reach <= kMaxReach, "the lattice's reach is out of range");
    candidates *= 2.0 * reach + 1;
  }
  Require(candidates <= kMaxCandidates, "the lattice has too many candidates");
}

void ValidateShot(const Shot& shot, const Grid& grid) {
  const Cutout& cutout = shot.cutout;
  Require(cutout.width == grid.width && cutout.height == grid.height, "the shot is not of the grid's size");
  Require(cutout.step >= 1 && cutout.left >= 0 && cutout.top >= 0, "the shot is outside its picture");
  if (shot.stage == nullptr) return;
  Require(cutout.left / cutout.step + cutout.width <= shot.stage->width &&
              cutout.top / cutout.step + cutout.height <= shot.stage->height &&
              shot.stage->levels.size() >= StageCells::kPlanes * shot.stage->PlaneBytes(),
          "the shot is outside its stage");
}

}  // namespace

int ValidateMesh(const SkinnedMesh& mesh) {
  int bones = 0;
  for (const MeshVertex& vertex : mesh.vertices) bones = std::max({bones, vertex.bones[0] + 1, vertex.bones[1] + 1});
  Require(bones <= kMaxBones, "the mesh has too many bones");
  for (const MeshTriangle& triangle : mesh.triangles) {
    for (const int corner : triangle.corners) Require(IsIndex(corner, mesh.vertices), "a triangle lacks a vertex");
  }
  for (const MeshEdge& edge : mesh.edges) {
    Require(IsIndex(edge.from, mesh.vertices) && IsIndex(edge.to, mesh.vertices), "an edge lacks a vertex");
    Require(IsIndex(edge.forward_triangle, mesh.triangles) && IsIndex(edge.backward_triangle, mesh.triangles),
            "an edge lacks a triangle");
    Require(edge.part >= kUnseenPart && edge.part < kMaxParts, "an edge's part is out of range");
  }
  return bones;
}

void ValidateMask(const Grid& grid, std::size_t mask_size) {
  Require(std::min(grid.width, grid.height) >= 1 && std::max(grid.width, grid.height) <= kMaxGridSide,
          "the grid is empty or too large");
  Require(std::cmp_greater_equal(mask_size, grid.width * grid.height), "the mask is smaller than its grid");
}

void ValidateCovers(const Covers& covers) { Require(covers.count <= kMaxCovers, "there are too many covers"); }

void ValidatePose(std::size_t bones, int bones_needed) {
  Require(bones <= kMaxBones, "the pose has too many bones");
  Require(std::cmp_greater_equal(bones, bones_needed), "the pose has fewer bones than the mesh");
}

void ValidateBatch(std::span<FitJob* const> jobs) {
  Require(jobs.size() <= kMaxBatch, "the batch has too many jobs");
  for (const FitJob* job : jobs) {
    const FitTerms& terms = job->terms;
    Require(job->mesh != nullptr, "a job has no mesh");
    ValidateMask(terms.grid, job->mask.size());
    ValidateCovers(terms.covers);
    ValidateLattice(terms.lattice);
    Require(terms.step_count <= kMaxSteps && terms.probes.count <= kMaxProbes, "a job has too many steps or probes");
    if (job->shot) ValidateShot(*job->shot, terms.grid);
  }
}

}  // namespace driftless
