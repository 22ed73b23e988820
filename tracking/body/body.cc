#include "tracking/body/body.h"

#include <algorithm>
#include <map>

#include "tracking/body/anatomy.h"
#include "tracking/body/float3.h"

namespace driftless {
namespace {

static_assert(kPartCount <= kMaxParts);

// A ring of 16 vertices shows 99.4 % of a limb's width.
constexpr int kRingSize = 16;

std::vector<MeshTriangle> Triangulate(const BaseMesh& mesh) {
  std::vector<MeshTriangle> triangles;
  for (const std::vector<int>& face : mesh.faces) {
    for (std::size_t i = 2; i < face.size(); ++i) triangles.push_back({{face[0], face[i - 1], face[i]}});
  }
  return triangles;
}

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

double PosedBody::Drop() const {
  double drop = 0;
  for (const Sphere& sphere : spheres) drop = std::max(drop, sphere.radius - sphere.centre.y());
  return drop;
}

Body::Body(const SuitRecording& suit, Coverage coverage) : skeleton_(suit.clip.skeleton()), coverage_(coverage) {
  const std::vector<Rigid3d> rest_from_joint = WorldPoses(skeleton_, suit.standing_pose);
  const Anatomy anatomy = MakeAnatomy(suit);
  const BaseMesh base = BuildSqm(anatomy.nodes, kRingSize);

  for (std::size_t vertex = 0; vertex < base.positions.size(); ++vertex) {
    const SkinWeights& weights = anatomy.weights[base.nodes[vertex]];
    mesh_.vertices.push_back({ToFloat3(base.positions[vertex]),
                              {static_cast<std::uint8_t>(BoneFor(weights.joints[0], rest_from_joint)),
                               static_cast<std::uint8_t>(BoneFor(weights.joints[1], rest_from_joint))},
                              static_cast<float>(weights.first_weight)});
  }
  mesh_.triangles = Triangulate(base);
  mesh_.edges = FindEdges(mesh_.triangles);
  for (MeshEdge& edge : mesh_.edges) {
    const Part part = anatomy.parts[std::max(base.nodes[edge.from], base.nodes[edge.to])];
    edge.part = Shows(part) ? part : kUnseenPart;
  }

  for (std::size_t index = 0; index < anatomy.nodes.size(); ++index) {
    const SqmNode& node = anatomy.nodes[index];
    const SkinWeights& weights = anatomy.weights[index];
    const int bone = BoneFor(weights.joints[weights.first_weight >= 0.5 ? 0 : 1], rest_from_joint);
    // A long ellipsoid becomes two spheres, so that a torso stays wider than it is deep.
    Eigen::Index longest = 0;
    const double radius = node.ellipsoid.colwise().norm().minCoeff();
    const double spare = node.ellipsoid.colwise().norm().maxCoeff(&longest) - radius;
    const Eigen::Vector3d spread = 0.8 * spare * node.ellipsoid.col(longest).normalized();
    spheres_.push_back({{node.position + spread, radius, anatomy.parts[index]}, bone});
    if (spare > 1e-6) spheres_.push_back({{node.position - spread, radius, anatomy.parts[index]}, bone});
  }
}

int Body::BoneFor(int joint, const std::vector<Rigid3d>& rest_from_joint) {
  const auto index = std::ranges::find(bones_, joint, &Bone::joint) - bones_.begin();
  if (index == std::ssize(bones_)) bones_.push_back({joint, rest_from_joint[joint].Inverse()});
  return static_cast<int>(index);
}

void Body::Apply(PosedBody& posed) const {
  const Pose& pose = posed.parent_from_joint;
  posed.suit_from_joint.resize(pose.size());
  posed.body_from_rest.resize(bones_.size());
  posed.spheres.resize(spheres_.size());
  ComputeWorldPoses(skeleton_, pose, posed.suit_from_joint);
  for (std::size_t i = 0; i < bones_.size(); ++i) {
    posed.body_from_rest[i] = posed.suit_from_joint[bones_[i].joint] * bones_[i].joint_from_rest;
  }

  std::array<int, kPartCount> counts{};
  posed.part_centres.fill(Eigen::Vector3d::Zero());
  for (std::size_t i = 0; i < spheres_.size(); ++i) {
    Sphere& sphere = posed.spheres[i] = spheres_[i].at_rest;
    sphere.centre = posed.body_from_rest[spheres_[i].bone] * sphere.centre;
    posed.part_centres[sphere.part] += sphere.centre;
    ++counts[sphere.part];
  }
  posed.centre_in_suit.setZero();
  for (int part = 0; part < kPartCount; ++part) {
    posed.part_centres[part] /= counts[part];
    posed.centre_in_suit += kPartFacts[part].mass_share * posed.part_centres[part];
  }

  for (Rigid3d& transform : posed.body_from_rest) transform.translation -= posed.centre_in_suit;
  for (Sphere& sphere : posed.spheres) sphere.centre -= posed.centre_in_suit;
  for (Eigen::Vector3d& centre : posed.part_centres) centre -= posed.centre_in_suit;
}

}  // namespace driftless
