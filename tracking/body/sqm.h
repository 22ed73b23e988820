#pragma once

#include <Eigen/Core>
#include <span>
#include <vector>

namespace driftless {

struct SqmNode {
  int parent = -1;
  Eigen::Vector3d position;
  Eigen::Matrix3d ellipsoid;  // Maps the unit sphere onto the node's volume; its columns are the semi-axes.
};

struct BaseMesh {
  std::vector<Eigen::Vector3d> positions;
  std::vector<int> nodes;               // The node that each vertex grew from, and takes its skin weights from.
  std::vector<std::vector<int>> faces;  // Anticlockwise from outside: quads, and a fan of triangles at each tip.
};

// Grows a closed, manifold mesh around a tree (Bærentzen, Misztal and Wełnicka, 2012). Parents precede children, and
// the root has at least three. No ring has fewer than `ring_size` vertices. Throws std::invalid_argument if nodes
// coincide, or a chain turns straight back.
BaseMesh BuildSqm(std::span<const SqmNode> nodes, int ring_size);

}  // namespace driftless
