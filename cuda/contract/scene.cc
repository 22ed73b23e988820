#include "cuda/contract/scene.h"

#include <algorithm>
#include <cmath>
#include <map>
#include <numbers>
#include <utility>

#include "cuda/contract/formulas.h"
#include "cuda/contract/random.h"

namespace driftless {
namespace {

constexpr float kPi = std::numbers::pi_v<float>;
constexpr float kLimbLength = 0.9F;

void AddEdges(int first_triangle, int part, SkinnedMesh& mesh) {
  std::map<std::pair<int, int>, int> triangle_along;
  for (int triangle = first_triangle; triangle < std::ssize(mesh.triangles); ++triangle) {
    const auto& corners = mesh.triangles[triangle].corners;
    for (int i = 0; i < 3; ++i) triangle_along[{corners[i], corners[(i + 1) % 3]}] = triangle;
  }
  for (const auto& [ends, triangle] : triangle_along) {
    const auto [from, to] = ends;
    if (from < to) mesh.edges.push_back({from, to, triangle, triangle_along.at({to, from}), part});
  }
}

// A spindle along Z that starts at the origin and passes from its first bone to its second around the middle.
void AddLimb(const SceneOptions& options, int limb, float radius, SkinnedMesh& mesh) {
  const auto add_vertex = [&](float along, float angle) {
    const float ring_radius = radius * std::sqrt(4 * along * (1 - along));
    mesh.vertices.push_back({{ring_radius * std::cos(angle), ring_radius * std::sin(angle), along * kLimbLength},
                             {static_cast<std::uint8_t>(2 * limb), static_cast<std::uint8_t>(2 * limb + 1)},
                             std::clamp(2 - 3 * along, 0.0F, 1.0F)});
  };
  const auto base = static_cast<int>(mesh.vertices.size());
  const int tip = base + 1;
  add_vertex(0, 0);
  add_vertex(1, 0);
  for (int ring = 0; ring < options.rings; ++ring) {
    const float along = (ring + 0.5F) / options.rings;
    for (int side = 0; side < options.sides; ++side) add_vertex(along, 2 * kPi * side / options.sides);
  }

  const auto at = [&](int ring, int side) { return tip + 1 + ring * options.sides + side % options.sides; };
  const auto first_triangle = static_cast<int>(mesh.triangles.size());
  for (int side = 0; side < options.sides; ++side) {
    mesh.triangles.push_back({{base, at(0, side + 1), at(0, side)}});
    mesh.triangles.push_back({{tip, at(options.rings - 1, side), at(options.rings - 1, side + 1)}});
    for (int ring = 0; ring + 1 < options.rings; ++ring) {
      mesh.triangles.push_back({{at(ring, side), at(ring, side + 1), at(ring + 1, side + 1)}});
      mesh.triangles.push_back({{at(ring, side), at(ring + 1, side + 1), at(ring + 1, side)}});
    }
  }
  AddEdges(first_triangle, limb + 1 == options.limbs ? kUnseenPart : limb % kMaxParts, mesh);
}

// Points Z along `bearing` in the picture and `tilt` out of it, and takes `pivot` to `target`.
Affine PlaceBone(float bearing, float tilt, Float3 pivot, Float3 target) {
  const float cos_b = std::cos(bearing), sin_b = std::sin(bearing), cos_t = std::cos(tilt), sin_t = std::sin(tilt);
  Affine bone{{{-cos_b * sin_t, sin_b, cos_b * cos_t}, {-sin_b * sin_t, -cos_b, sin_b * cos_t}, {cos_t, 0, sin_t}}};
  const Float3 shift = target + -1 * Transform(bone, pivot);
  bone.rows[0][3] = shift.x;
  bone.rows[1][3] = shift.y;
  bone.rows[2][3] = shift.z;
  return bone;
}

Grid MakeGrid(const SceneOptions& options) {
  const float focal = 1.9F * options.zoom * std::min(options.width, options.height);
  Lens lens{focal, 1.01F * focal, 0, 0, -0.21F, 0.09F, 0.004F, -0.003F, -0.01F, 0.02F, 0.01F, 0.002F, 1.2F};
  const Float2 middle = Project(lens, SceneOptions{}.centre);
  lens.cx = 0.5F * options.width - middle.x;
  lens.cy = 0.5F * options.height - middle.y;
  return {options.width, options.height, lens};
}

}  // namespace

Scene MakeScene(const SceneOptions& options) {
  SeededRandom random(options.seed);
  Scene scene{.grid = MakeGrid(options)};
  for (int limb = 0; limb < options.limbs; ++limb) {
    AddLimb(options, limb, random.Between(0.05F, 0.12F), scene.mesh);
    const float bearing = 2 * kPi * (limb + random.Between(-0.4F, 0.4F)) / options.limbs;
    const float tilt = random.Between(-0.6F, 0.6F);
    const Affine upper = PlaceBone(bearing, tilt, {0, 0, random.Between(0.05F, 0.2F)}, options.centre);
    const Float3 elbow{0, 0, kLimbLength / 2};
    scene.camera_from_rest.push_back(upper);
    scene.camera_from_rest.push_back(PlaceBone(bearing + random.Between(-1, 1), tilt, elbow, Transform(upper, elbow)));
  }
  return scene;
}

Mask DrawFigure(ChamferBackend& renderer, const Scene& scene, Float3 translation) {
  Scene moved = scene;
  for (Affine& bone : moved.camera_from_rest) {
    bone.rows[0][3] += translation.x;
    bone.rows[1][3] += translation.y;
    bone.rows[2][3] += translation.z;
  }
  Load(renderer, moved, Mask(scene.grid.width * scene.grid.height));
  return renderer.ReadSilhouette();
}

Mask RandomBlobs(int width, int height, unsigned seed) {
  SeededRandom random(seed);
  Mask mask(width * height);
  for (int blob = 0; blob < 24; ++blob) {
    const int x = random.Below(width);
    const int y = random.Below(height);
    const int radius = blob < 12 ? random.Below(1 + std::max(width, height) / 4) : 0;
    const int value = blob % 3 == 2 ? 0 : 1 << (blob % 8);
    for (int row = std::max(y - radius, 0); row <= std::min(y + radius, height - 1); ++row) {
      for (int column = std::max(x - radius, 0); column <= std::min(x + radius, width - 1); ++column) {
        if ((column - x) * (column - x) + (row - y) * (row - y) <= radius * radius) mask[row * width + column] = value;
      }
    }
  }
  return mask;
}

PartOffsets RandomOffsets(unsigned seed) {
  SeededRandom random(seed);
  PartOffsets offsets{.residual_scale = 0.05F};
  for (PartOffset& part : offsets.parts) {
    part = {{random.Between(-0.03F, 0.03F), random.Between(-0.03F, 0.03F), random.Between(-0.1F, 0.1F)},
            random.Between(-0.01F, 0.01F)};
  }
  return offsets;
}

Lattice MakeLattice(int reach_x, int reach_y, int reach_z) {
  return {.steps = {{0.02F, 0, 0}, {0, 0.02F, 0}, {0, 0, 0.1F}},
          .reach = {reach_x, reach_y, reach_z},
          .truncation = 0.08F,
          .centre_pull = 0.01F};
}

void Load(ChamferBackend& backend, const Scene& scene, const Mask& mask) {
  backend.SetMesh(scene.mesh);
  backend.SetMask(scene.grid, mask);
  backend.Render(scene.camera_from_rest);
}

}  // namespace driftless
