#include "tracking/body/branch_polyhedron.h"

#include <Eigen/Geometry>
#include <algorithm>
#include <array>
#include <cmath>
#include <map>
#include <stdexcept>
#include <utility>

namespace driftless {
namespace {

using Eigen::Vector3d;

Vector3d Normal(std::span<const Vector3d> points, const Triangle& t) {
  return (points[t[1]] - points[t[0]]).cross(points[t[2]] - points[t[0]]).normalized();
}

// The convex hull, which on a sphere is the Delaunay triangulation. Three points give two triangles back to back.
std::vector<Triangle> TriangulateSphere(std::span<const Vector3d> directions) {
  // A fixed nudge settles which diagonal coplanar points get.
  std::vector<Vector3d> points;
  for (const Vector3d& direction : directions) {
    const double n = static_cast<double>(points.size()) + 1;
    points.push_back(
        (direction + 1e-5 * Vector3d(std::sin(n * n), std::cos(3 * n * n), std::sin(7 * n * n * n))).normalized());
  }
  const int count = static_cast<int>(points.size());
  std::vector<Triangle> hull;
  for (int a = 0; a < count; ++a) {
    for (int b = a + 1; b < count; ++b) {
      for (int c = a + 1; c < count; ++c) {
        if (c == b) continue;
        if ((directions[b] - directions[a]).cross(directions[c] - directions[a]).norm() < 1e-9) {
          throw std::invalid_argument("two bones leave a branch in one direction");
        }
        const Vector3d normal = Normal(points, {a, b, c});
        const auto is_outside = [&](const Vector3d& point) { return normal.dot(point - points[a]) > 1e-13; };
        if (std::ranges::none_of(points, is_outside)) hull.push_back({a, b, c});
      }
    }
  }
  if (std::ssize(hull) != 2 * count - 4) throw std::invalid_argument("the bones at a branch are not distinct");
  return hull;
}

// The position in `ring` at which the edge between the two points starts, in either direction.
std::optional<std::size_t> FindEdge(const std::vector<int>& ring, int a, int b) {
  for (std::size_t i = 0; i < ring.size(); ++i) {
    if (std::minmax(ring[i], ring[(i + 1) % ring.size()]) == std::minmax(a, b)) return i;
  }
  return std::nullopt;
}

}  // namespace

BranchPolyhedron::BranchPolyhedron(std::span<const Vector3d> bone_directions) : rings_(bone_directions.size()) {
  struct Corner {
    int next;    // The third point of the triangle that holds a directed edge.
    int centre;  // That triangle's point on the sphere.
  };
  std::map<std::pair<int, int>, Corner> corners;
  std::map<std::pair<int, int>, Vector3d> middle_directions;

  // Normals alone would put coplanar triangles' centres on one spot, and cancel on the rim of back-to-back ones. So
  // centres lean towards their centroids, and an edge's middle also moves away from its triangles.
  constexpr double kNormalWeight = 1.5;
  for (const Triangle& triangle : TriangulateSphere(bone_directions)) {
    const Vector3d normal = Normal(bone_directions, triangle);
    const Vector3d centroid =
        (bone_directions[triangle[0]] + bone_directions[triangle[1]] + bone_directions[triangle[2]]) / 3;
    const int centre = AddPoint(centroid + kNormalWeight * normal);
    for (int i = 0; i < 3; ++i) {
      const int a = triangle[i];
      const int b = triangle[(i + 1) % 3];
      corners[{a, b}] = {triangle[(i + 2) % 3], centre};
      const Vector3d away = (bone_directions[b] - bone_directions[a]).cross(normal).normalized();
      middle_directions.try_emplace(std::minmax(a, b), (bone_directions[a] + bone_directions[b]) / 2).first->second +=
          (normal + away) / 2;
    }
  }

  std::map<std::pair<int, int>, int> middles;
  for (const auto& [edge, direction] : middle_directions) middles[edge] = AddPoint(direction);
  for (int bone = 0; bone < static_cast<int>(rings_.size()); ++bone) {
    const int first = corners.lower_bound({bone, 0})->first.second;
    int neighbour = first;
    do {
      const Corner& corner = corners.at({bone, neighbour});
      rings_[bone].push_back(middles.at(std::minmax(bone, neighbour)));
      rings_[bone].push_back(corner.centre);
      neighbour = corner.next;
    } while (neighbour != first);
  }
}

void BranchPolyhedron::GrowRing(int ring, int size, std::optional<int> fixed_ring) {
  const std::vector<int>& points = rings_[ring];
  while (std::ssize(points) < size) {
    std::pair<int, int> longest;
    double longest_length = -1;
    for (std::size_t i = 0; i < points.size(); ++i) {
      const int a = points[i];
      const int b = points[(i + 1) % points.size()];
      const double length = (points_[a] - points_[b]).norm();
      if (length > longest_length && !(fixed_ring && FindEdge(rings_[*fixed_ring], a, b))) {
        longest = {a, b};
        longest_length = length;
      }
    }
    SplitEdge(longest.first, longest.second);
  }
}

int BranchPolyhedron::AddPoint(const Vector3d& direction) {
  points_.push_back(direction.normalized());
  return static_cast<int>(points_.size()) - 1;
}

void BranchPolyhedron::SplitEdge(int a, int b) {
  const int middle = AddPoint(points_[a] + points_[b]);
  for (std::vector<int>& ring : rings_) {
    if (const auto start = FindEdge(ring, a, b)) ring.insert(ring.begin() + *start + 1, middle);
  }
}

}  // namespace driftless
