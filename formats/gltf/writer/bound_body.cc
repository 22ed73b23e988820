#include "formats/gltf/writer/bound_body.h"

#include <algorithm>

namespace driftless {
namespace {

BoundBody::Vertex BindVertex(const Body& body, const BodyVertex& vertex) {
  const int first = body.JointOfBone(vertex.bones[0]), second = body.JointOfBone(vertex.bones[1]);
  const Eigen::Vector3d& position = vertex.rest;
  const auto weight = static_cast<float>(vertex.first_weight);
  if (first == second || weight >= 1) return {.position = position, .joints = {first}, .weights = {1}};
  if (weight <= 0) return {.position = position, .joints = {second}, .weights = {1}};
  return {.position = position, .joints = {first, second}, .weights = {weight, 1 - weight}};
}

void AddNormals(BoundBody& bound) {
  for (const Triangle& triangle : bound.triangles) {
    const auto corner = [&](int index) { return bound.vertices[triangle[index]].position; };
    const Eigen::Vector3d by_area = (corner(1) - corner(0)).cross(corner(2) - corner(0));
    for (const int vertex : triangle) bound.vertices[vertex].normal += by_area;
  }
  for (BoundBody::Vertex& vertex : bound.vertices) {
    vertex.normal = vertex.normal.norm() > 0 ? vertex.normal.normalized() : Eigen::Vector3d(0, 1, 0);
  }
}

}  // namespace

Rigid3d BoundBody::ParentFromJoint(const Skeleton& skeleton, int joint) const {
  const int parent = skeleton.joints[joint].parent;
  return parent < 0 ? stage_from_joint[joint] : stage_from_joint[parent].Inverse() * stage_from_joint[joint];
}

BoundBody BindBody(const Performance& performance) {
  const Body& body = performance.body();
  BoundBody bound{.triangles = body.triangles(),
                  .stage_from_joint = WorldPoses(body.skeleton(), performance.suit().standing_pose)};
  // The mesh was built on the standing pose, and then scaled about that pose's origin.
  const double scale = 1 + performance.corrections().values[Corrections::kScale];
  for (Rigid3d& joint : bound.stage_from_joint) joint.translation *= scale;

  Eigen::Vector3d ground = bound.stage_from_joint[performance.suit().humanoid[Role::kHips]].translation;
  for (const BodyVertex& vertex : body.vertices()) {
    bound.vertices.push_back(BindVertex(body, vertex));
    ground.y() = std::min(ground.y(), vertex.rest.y());
  }
  for (Rigid3d& joint : bound.stage_from_joint) joint.translation -= ground;
  for (BoundBody::Vertex& vertex : bound.vertices) vertex.position -= ground;
  AddNormals(bound);
  return bound;
}

}  // namespace driftless
