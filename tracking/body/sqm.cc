#include "tracking/body/sqm.h"

#include <Eigen/Geometry>
#include <algorithm>
#include <complex>
#include <limits>
#include <numbers>
#include <stdexcept>

#include "tracking/body/branch_polyhedron.h"

namespace driftless {
namespace {

using Eigen::Vector3d;
using Ring = std::vector<int>;

Vector3d Unit(const Vector3d& vector) {
  if (!vector.allFinite() || vector.norm() < 1e-6) throw std::invalid_argument("a bone has no direction");
  return vector.normalized();
}

// Evenly spaced unit vectors around an axis.
struct Spokes {
  Vector3d axis;
  std::vector<Vector3d> directions;

  // Turning by the least rotation does what straightening the chain and bending it back would: it adds no twist.
  void TurnTo(const Vector3d& new_axis) {
    const Vector3d halfway = Unit(axis + new_axis);
    for (Vector3d& direction : directions) direction -= 2 * direction.dot(halfway) * halfway;
    axis = new_axis;
  }
};

// The spokes that lie closest to the points of a ring.
Spokes FitSpokes(const Vector3d& axis, const std::vector<Vector3d>& points, const Ring& ring) {
  const Vector3d x = axis.unitOrthogonal();
  const Vector3d y = axis.cross(x);
  const double spacing = 2 * std::numbers::pi / static_cast<double>(ring.size());
  std::complex<double> phase;
  for (int i = 0; i < std::ssize(ring); ++i) {
    phase += std::complex(points[ring[i]].dot(x), points[ring[i]].dot(y)) * std::polar(1.0, -i * spacing);
  }
  Spokes spokes{axis, {}};
  for (int i = 0; i < std::ssize(ring); ++i) {
    const double angle = std::arg(phase) + i * spacing;
    spokes.directions.emplace_back(std::cos(angle) * x + std::sin(angle) * y);
  }
  return spokes;
}

class SqmBuilder {
 public:
  SqmBuilder(std::span<const SqmNode> nodes, int ring_size)
      : nodes_(nodes), children_(nodes.size()), ring_size_(ring_size) {
    for (int node = 1; node < std::ssize(nodes); ++node) children_[nodes[node].parent].push_back(node);
    // A branch's rings start with two points for each neighbour, and can only grow to match the chain that arrives.
    for (const auto& children : children_) ring_size_ = std::max(ring_size_, 2 * static_cast<int>(children.size()));
  }

  BaseMesh Build() && {
    AddBranch(0, {});
    return std::move(mesh_);
  }

 private:
  Vector3d Direction(int from, int to) const { return Unit(nodes_[to].position - nodes_[from].position); }

  int AddVertex(int node, const Vector3d& on_sphere) {
    mesh_.positions.emplace_back(nodes_[node].position + nodes_[node].ellipsoid * on_sphere);
    mesh_.nodes.push_back(node);
    return static_cast<int>(mesh_.nodes.size()) - 1;
  }

  void Join(const Ring& from, const Ring& to) {
    for (std::size_t i = 0; i < from.size(); ++i) {
      const std::size_t next = (i + 1) % from.size();
      mesh_.faces.push_back({from[i], from[next], to[next], to[i]});
    }
  }

  void JoinWithLeastTwist(const Ring& from, Ring to) {
    Ring best;
    double least = std::numeric_limits<double>::infinity();
    for (std::size_t shift = 0; shift < to.size(); ++shift, std::ranges::rotate(to, to.begin() + 1)) {
      double distance = 0;
      for (std::size_t i = 0; i < to.size(); ++i)
        distance += (mesh_.positions[from[i]] - mesh_.positions[to[i]]).norm();
      if (distance < least) std::tie(least, best) = std::pair(distance, to);
    }
    Join(from, best);
  }

  // `latitude` lifts the ring towards the pole of the node's ellipsoid.
  Ring Extend(const Ring& last, int node, const Spokes& spokes, double latitude = 0) {
    Ring ring;
    for (const Vector3d& spoke : spokes.directions) {
      ring.push_back(AddVertex(node, std::cos(latitude) * spoke + std::sin(latitude) * spokes.axis));
    }
    Join(last, ring);
    return ring;
  }

  void AddCap(Ring ring, int node, const Spokes& spokes) {
    for (const double latitude : {std::numbers::pi / 6, std::numbers::pi / 3})
      ring = Extend(ring, node, spokes, latitude);
    const int tip = AddVertex(node, spokes.axis);
    for (std::size_t i = 0; i < ring.size(); ++i) mesh_.faces.push_back({ring[i], ring[(i + 1) % ring.size()], tip});
  }

  void AddChain(int node, Ring ring, Spokes spokes) {
    for (; children_[node].size() == 1; node = children_[node][0]) {
      spokes.TurnTo(Unit(Direction(nodes_[node].parent, node) + Direction(node, children_[node][0])));
      ring = Extend(ring, node, spokes);
    }
    if (children_[node].empty()) {
      spokes.TurnTo(Direction(nodes_[node].parent, node));
      AddCap(Extend(ring, node, spokes), node, spokes);
    } else {
      AddBranch(node, ring);
    }
  }

  // `arriving` is the last ring of the chain from the parent, and empty at the root.
  void AddBranch(int node, const Ring& arriving) {
    std::vector<int> neighbours = children_[node];
    const int child_count = static_cast<int>(neighbours.size());
    const std::optional<int> parent_ring = arriving.empty() ? std::nullopt : std::optional(child_count);
    if (parent_ring) neighbours.push_back(nodes_[node].parent);
    std::vector<Vector3d> directions;
    directions.reserve(neighbours.size());
    for (const int neighbour : neighbours) {
      directions.push_back(Unit(nodes_[node].ellipsoid.inverse() * Direction(node, neighbour)));
    }

    BranchPolyhedron polyhedron(directions);
    if (parent_ring) polyhedron.GrowRing(*parent_ring, static_cast<int>(arriving.size()));
    for (int child = 0; child < child_count; ++child) polyhedron.GrowRing(child, ring_size_, parent_ring);

    const int first_vertex = static_cast<int>(mesh_.positions.size());
    for (const Vector3d& point : polyhedron.points()) AddVertex(node, point);
    const auto vertices_of = [&](int bone) {
      Ring ring = polyhedron.ring(bone);
      for (int& vertex : ring) vertex += first_vertex;
      return ring;
    };
    if (parent_ring) {
      const Ring ring = vertices_of(*parent_ring);
      JoinWithLeastTwist(arriving, {ring.rbegin(), ring.rend()});
    }
    for (int child = 0; child < child_count; ++child) {
      AddChain(neighbours[child], vertices_of(child),
               FitSpokes(directions[child], polyhedron.points(), polyhedron.ring(child)));
    }
  }

  std::span<const SqmNode> nodes_;
  std::vector<std::vector<int>> children_;
  int ring_size_;
  BaseMesh mesh_;
};

}  // namespace

BaseMesh BuildSqm(std::span<const SqmNode> nodes, int ring_size) { return SqmBuilder(nodes, ring_size).Build(); }

}  // namespace driftless
