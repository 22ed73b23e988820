#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "formats/fbx/budget.h"
#include "formats/scene/scene.h"

namespace driftless {

// A Geometry's polygons as surfaces. A point of FBX becomes a vertex for each normal, UV, colour and material at it.
struct FbxSurfaces {
  struct Vertex {
    std::uint32_t surface = 0, index = 0;
  };

  std::vector<Surface> surfaces;
  std::vector<Vertex> vertices;             // Point after point.
  std::vector<std::uint32_t> first_vertex;  // For each point, and then the end.

  std::size_t point_count() const { return first_vertex.size() - 1; }
  std::span<const Vertex> VerticesAt(std::size_t point) const {
    return std::span(vertices).subspan(first_vertex[point], first_vertex[point + 1] - first_vertex[point]);
  }
};

// `materials` are the scene's, in the model's order. Throws InputError with a clause.
FbxSurfaces ReadSurfaces(const FbxRecord& geometry, const Eigen::Affine3d& node_from_geometry,
                         std::span<const int> materials, FbxBudget& budget);

// What turns a geometry's normals, if `node_from_geometry` moves its points.
Eigen::Matrix3d TurnOfNormals(const Eigen::Affine3d& node_from_geometry);

}  // namespace driftless
