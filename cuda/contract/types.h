#pragma once

// The plain data that both chamfer back ends work on. Lengths are metres, and points are in the camera's frame unless
// they are called cells. Cell centres lie at whole coordinates.

#include <atomic>
#include <cstdint>
#include <vector>

#ifdef __CUDACC__
#define DRIFTLESS_FORMULA __host__ __device__ inline
#else
#define DRIFTLESS_FORMULA inline
#endif

namespace driftless {

inline constexpr int kMaxGridSide = 1024;
inline constexpr int kMaxBones = 64;
inline constexpr int kMaxParts = 16;
// The distance transform is exact up to this many cells and constant beyond. Its square fits in a byte.
inline constexpr int kDistanceRange = 15;

// Names one content of something large, so that a back end can tell that it already has it. Zero promises nothing.
using Revision = std::uint64_t;

inline Revision NewRevision() {
  static std::atomic<Revision> last{0};
  return ++last;
}

struct Float2 {
  float x = 0, y = 0;
};

struct Float3 {
  float x = 0, y = 0, z = 0;
};

struct Affine {
  float rows[3][4] = {};
};

// OpenCV's rational model, with the focal lengths and centre in cells.
struct Lens {
  float fx = 0, fy = 0, cx = 0, cy = 0;
  float k1 = 0, k2 = 0, p1 = 0, p2 = 0, k3 = 0, k4 = 0, k5 = 0, k6 = 0;
  float max_radius_squared = 0;  // Distortion is held at its value here, because the polynomial folds back further out.
};

// The cells that a mask covers, and how the camera sees them.
struct Grid {
  int width = 0, height = 0;  // 1 to kMaxGridSide.
  Lens lens;
};

// A disc of cells that something else takes up, such as another actor.
struct Cover {
  Float2 centre;
  float radius = 0;
};

inline constexpr int kMaxCovers = 256;

struct Covers {
  int count = 0;
  Cover discs[kMaxCovers];
};

struct MeshVertex {
  Float3 rest;
  std::uint8_t bones[2] = {};
  float first_weight = 1;  // The second bone has the remainder.
};

// Anticlockwise, seen from outside.
struct MeshTriangle {
  int corners[3] = {};
};

// Gives no outline points: bare skin, when the mask shows only the suit.
inline constexpr int kUnseenPart = -1;

struct MeshEdge {
  int from = 0, to = 0;
  int forward_triangle = 0;   // Runs from `from` to `to`.
  int backward_triangle = 0;  // Runs the other way.
  int part = 0;               // Below kMaxParts, or kUnseenPart.
};

// Closed and manifold.
struct SkinnedMesh {
  std::vector<MeshVertex> vertices;
  std::vector<MeshTriangle> triangles;
  std::vector<MeshEdge> edges;
  Revision revision = 0;
};

// The middle of a mesh edge that lies on the silhouette's outline.
struct OutlinePoint {
  Float3 position;
  Float2 normal;     // In the picture, outwards, of unit length.
  float length = 0;  // Of the edge as the camera sees it, in metres at its depth.
  int part = 0;
};

// Candidate translations: the sum over the three axes of step * n, for each n from -reach to reach. The first axis
// varies fastest in a candidate's index.
struct Lattice {
  Float3 steps[3];
  int reach[3] = {};
  float truncation = 0;   // A point this far from the mask's outline has the full cost of 1.
  float centre_pull = 0;  // Added to the cost at the end of an axis, and growing with the square of n.
};

struct SearchResult {
  int index = 0;
  Float3 translation;
  float cost = 0;
};

// How one part of the body is displaced from where it was rendered.
struct PartOffset {
  Float3 shift;
  float margin = 0;  // How much thicker it is, all round.
};

struct PartOffsets {
  PartOffset parts[kMaxParts];
  float residual_scale = 0;  // Residuals much larger than this have no say.
};

// Sums over one part's points, for a Gauss-Newton step in (shift.x, shift.y, shift.z, margin).
struct PartSums {
  float hessian[10] = {};  // The upper triangle, row by row.
  float gradient[4] = {};
  float seen_length = 0;     // Outline that lies on the grid.
  float matched_length = 0;  // The same, weighted by how well it agrees with the mask.
};

struct OutlineSums {
  PartSums parts[kMaxParts];
};

}  // namespace driftless
