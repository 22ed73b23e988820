#include "formats/export/body_scene.h"

#include <algorithm>

#include "formats/solved/label.h"

namespace driftless {
namespace {

std::array<Influence, 2> InfluencesOf(const Body& body, const BodyVertex& vertex) {
  const int first = body.JointOfBone(vertex.bones[0]), second = body.JointOfBone(vertex.bones[1]);
  const auto weight = static_cast<float>(vertex.first_weight);
  if (first == second || weight >= 1) return {{{first, 1}}};
  if (weight <= 0) return {{{second, 1}}};
  return {{{first, weight}, {second, 1 - weight}}};
}

Surface SurfaceOf(const Body& body, const Eigen::Vector3d& ground, double unit_m) {
  Surface surface{.material = 0, .influences_per_vertex = 2};
  for (const BodyVertex& vertex : body.vertices()) {
    surface.positions.emplace_back(((vertex.rest - ground) / unit_m).cast<float>());
    std::ranges::copy(InfluencesOf(body, vertex), std::back_inserter(surface.influences));
  }
  surface.normals.resize(surface.positions.size(), Eigen::Vector3f::Zero());
  for (const Triangle& triangle : body.triangles()) {
    const auto corner = [&](int index) { return surface.positions[triangle[index]]; };
    const Eigen::Vector3f by_area = (corner(1) - corner(0)).cross(corner(2) - corner(0));
    for (const int vertex : triangle) surface.normals[surface.corners.emplace_back(vertex)] += by_area;
  }
  for (Eigen::Vector3f& normal : surface.normals) normal.normalize();
  return surface;
}

// A scale would reach the joints below, so the flesh of a squashed bone hangs from a leaf of its own, along its Y.
void AddFleshJoint(const Squash& squash, Skeleton& skeleton, Pose& rest, Surface& surface) {
  const int flesh = static_cast<int>(skeleton.joints.size());
  skeleton.joints.push_back({skeleton.joints[squash.joint].name + "_flesh", squash.joint});
  const Eigen::Vector3d side = squash.axis.unitOrthogonal();
  Eigen::Matrix3d axes;
  axes << side, squash.axis, side.cross(squash.axis);
  rest.push_back({Eigen::Quaterniond(axes)});
  for (Influence& influence : surface.influences) {
    if (influence.joint == squash.joint && influence.weight > 0) influence.joint = flesh;
  }
}

}  // namespace

BoundScene SkeletonScene(const Skeleton& skeleton, const Pose& rest, double unit_m) {
  Skeleton named = skeleton;
  for (Joint& joint : named.joints) joint.name = AsLabel(joint.name);
  MakeNamesUnique(named);
  const Eigen::Affine3d unit(Eigen::Scaling(unit_m));
  BoundScene bound{{.stage_from_file = unit}, {.world_from_file = unit}};
  for (int joint = 0; joint < std::ssize(rest); ++joint) {
    bound.scene.nodes.push_back({.name = named.joints[joint].name,
                                 .parent = named.joints[joint].parent,
                                 .rest = {rest[joint].translation / unit_m, rest[joint].rotation},
                                 .is_joint = true});
    bound.binding.bonds.push_back({joint, joint, unit});
  }
  return bound;
}

BoundScene BodyScene(const Performance& performance, std::span<const Squash> squashes, double unit_m) {
  const Body& body = performance.body();
  Skeleton skeleton = body.skeleton();
  // The mesh was built on the standing pose, and then scaled about that pose's origin.
  Pose rest = performance.suit().standing_pose;
  for (Rigid3d& joint : rest) joint.translation *= 1 + performance.corrections().values[Corrections::kScale];
  Eigen::Vector3d ground = WorldPose(skeleton, rest, performance.suit().humanoid[Role::kHips]).translation;
  for (const BodyVertex& vertex : body.vertices()) ground.y() = std::min(ground.y(), vertex.rest.y());
  rest[0].translation -= ground;

  Surface surface = SurfaceOf(body, ground, unit_m);
  for (const Squash& squash : squashes) AddFleshJoint(squash, skeleton, rest, surface);
  BoundScene bound = SkeletonScene(skeleton, rest, unit_m);
  bound.binding.bonds.resize(body.skeleton().joints.size());
  SceneGraph& scene = bound.scene;
  SceneSkin& skin = scene.skins.emplace_back();
  for (const Eigen::Affine3d& file_from_joint : FileFromNodes(scene.nodes)) {
    skin.joints.push_back(static_cast<int>(skin.joints.size()));
    skin.joint_from_mesh.push_back(file_from_joint.inverse());
  }
  scene.materials.push_back({.name = "Body", .color = {0.6F, 0.6F, 0.6F, 1}});
  scene.meshes.push_back({"Body", {std::move(surface)}});
  scene.nodes.push_back({.name = "Body", .mesh = 0, .skin = 0});
  return bound;
}

}  // namespace driftless
