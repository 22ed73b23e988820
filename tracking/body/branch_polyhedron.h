#pragma once

#include <Eigen/Core>
#include <array>
#include <optional>
#include <span>
#include <vector>

namespace driftless {

using Triangle = std::array<int, 3>;  // Anticlockwise, seen from outside.

// What SQM builds at a branch node: the unit sphere, divided into one ring of points around each bone. Every ring edge
// is shared by two rings.
class BranchPolyhedron {
 public:
  // At least three unit vectors, which may be coplanar. Throws std::invalid_argument unless they are distinct.
  explicit BranchPolyhedron(std::span<const Eigen::Vector3d> bone_directions);

  // Splits edges until the ring has `size` points. The edges of `fixed_ring` are left alone.
  void GrowRing(int ring, int size, std::optional<int> fixed_ring = std::nullopt);

  const std::vector<Eigen::Vector3d>& points() const { return points_; }
  // Indices of points, anticlockwise seen from along the bone, looking back.
  const std::vector<int>& ring(int bone) const { return rings_[bone]; }

 private:
  int AddPoint(const Eigen::Vector3d& direction);
  void SplitEdge(int a, int b);

  std::vector<Eigen::Vector3d> points_;
  std::vector<std::vector<int>> rings_;
};

}  // namespace driftless
