#include "tracking/chamfer/body_mesh.h"

#include <map>

#include "tracking/chamfer/float3.h"

namespace driftless {
namespace {

static_assert(kPartCount <= kMaxParts);

std::vector<MeshEdge> FindEdges(const std::vector<MeshTriangle>& triangles) {
  std::map<std::pair<int, int>, int> triangle_of_edge;
  for (int index = 0; index < std::ssize(triangles); ++index) {
    const auto& corners = triangles[index].corners;
    for (int i = 0; i < 3; ++i) triangle_of_edge[{corners[i], corners[(i + 1) % 3]}] = index;
  }
  std::vector<MeshEdge> edges;
  for (const auto& [ends, triangle] : triangle_of_edge) {
    const auto [from, to] = ends;
    if (from < to) edges.push_back({from, to, triangle, triangle_of_edge.at({to, from})});
  }
  return edges;
}

}  // namespace

void UpdateMesh(const Body& body, SkinnedMesh& mesh) {
  const std::vector<BodyVertex>& vertices = body.vertices();
  if (mesh.triangles.empty()) {
    for (const auto& [first, second, third] : body.triangles()) mesh.triangles.push_back({{first, second, third}});
    mesh.edges = FindEdges(mesh.triangles);
    for (MeshEdge& edge : mesh.edges) {
      // A part follows its parent, so an edge between two is the outer one's.
      const Part part = std::max(vertices[edge.from].part, vertices[edge.to].part);
      edge.part = body.Shows(part) ? part : kUnseenPart;
    }
  }
  mesh.vertices.clear();
  for (const BodyVertex& vertex : vertices) {
    mesh.vertices.push_back({ToFloat3(vertex.rest),
                             {static_cast<std::uint8_t>(vertex.bones[0]), static_cast<std::uint8_t>(vertex.bones[1])},
                             static_cast<float>(vertex.first_weight)});
  }
  mesh.revision = NewRevision();
}

}  // namespace driftless
