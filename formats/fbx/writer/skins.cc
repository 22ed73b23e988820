#include "formats/fbx/writer/skins.h"

#include <algorithm>
#include <cmath>
#include <map>

#include "formats/fbx/writer/entries.h"

namespace driftless {
namespace {

// A flattened frame has no inverse, and keeps only its place.
Eigen::Affine3d InverseOrShift(const Eigen::Affine3d& frame) {
  const Eigen::Affine3d inverse = frame.inverse();
  return inverse.matrix().allFinite() ? inverse : Eigen::Affine3d(Eigen::Translation3d(-frame.translation()));
}

struct ClusterWeights {
  std::vector<std::int32_t> vertices;
  std::vector<double> weights;
};

std::vector<ClusterWeights> WeightsByJoint(const Mesh& mesh, std::size_t joint_count) {
  std::vector<ClusterWeights> clusters(joint_count);
  std::size_t first = 0;
  for (const Surface& surface : mesh.surfaces) {
    for (std::size_t index = 0; index < surface.influences.size(); ++index) {
      const Influence& influence = surface.influences[index];
      if (influence.weight <= 0) continue;
      const auto vertex = static_cast<std::int32_t>(first + index / surface.influences_per_vertex);
      ClusterWeights& cluster = clusters[influence.joint];
      if (cluster.vertices.empty() || cluster.vertices.back() != vertex) {
        cluster.vertices.push_back(vertex);
        cluster.weights.push_back(0);
      }
      cluster.weights.back() += influence.weight;
    }
    first += surface.positions.size();
  }
  return clusters;
}

}  // namespace

WrittenBinding::WrittenBinding(std::span<const SceneSkin> skins, std::vector<SceneNode>& nodes)
    : skins_(skins), nodes_(nodes), file_from_node_(nodes.size()) {
  const std::vector<Eigen::Affine3d> at_rest = FileFromNodes(nodes);
  std::vector<Eigen::Affine3d> user_at_rest(skins.size(), Eigen::Affine3d::Identity());
  for (std::size_t node = 0; node < nodes.size(); ++node) {
    if (nodes[node].skin >= 0) user_at_rest[nodes[node].skin] = at_rest[node];
  }
  std::vector<bool> is_bound(nodes.size());
  FollowParents(is_bound);
  for (std::size_t index = 0; index < skins.size(); ++index) {
    const SceneSkin& skin = skins[index];
    const auto shared = std::ranges::find_if(skin.joints, [&](int joint) { return is_bound[joint]; });
    file_from_mesh_.push_back(shared == skin.joints.end()
                                  ? PlaceMesh(skin, user_at_rest[index])
                                  : file_from_node_[*shared] * skin.joint_from_mesh[shared - skin.joints.begin()]);
    for (std::size_t joint = 0; joint < skin.joints.size(); ++joint) {
      if (is_bound[skin.joints[joint]]) continue;
      is_bound[skin.joints[joint]] = true;
      file_from_node_[skin.joints[joint]] = file_from_mesh_.back() * InverseOrShift(skin.joint_from_mesh[joint]);
    }
  }
  FollowParents(is_bound);
  for (std::size_t index = 0; index < nodes.size(); ++index) {
    SceneNode& node = nodes[index];
    if (node.skin < 0) continue;
    const Eigen::Affine3d& bound = file_from_node_[index] = file_from_mesh_[node.skin];
    node.rest = NodePose::Of(node.parent < 0 ? bound : InverseOrShift(at_rest[node.parent]) * bound);
  }
}

void WrittenBinding::AddSkin(const Mesh& mesh, int skin, std::int64_t geometry, std::span<const WrittenModel> models,
                             FbxDocument& document) const {
  const std::int64_t deformer = document.Add({"Deformer", "Deformer", "Skin"}, mesh.name,
                                             {FbxField("Version", 101), FbxField("Link_DeformAcuracy", 50.0)});
  document.Connect(deformer, geometry);
  const SceneSkin& given = skins_[skin];
  std::vector<ClusterWeights> clusters = WeightsByJoint(mesh, given.joints.size());
  for (std::size_t joint = 0; joint < clusters.size(); ++joint) {
    const int node = given.joints[joint];
    std::vector<FbxRecord> children = {FbxField("Version", 100), {"UserData", {"", ""}}};
    if (!clusters[joint].vertices.empty()) {
      children.push_back(FbxField("Indexes", std::move(clusters[joint].vertices)));
      children.push_back(FbxField("Weights", std::move(clusters[joint].weights)));
    }
    children.push_back(FbxField("Transform", given.joint_from_mesh[joint]));
    children.push_back(FbxField("TransformLink", file_from_mesh_[skin] * InverseOrShift(given.joint_from_mesh[joint])));
    children.push_back(FbxField("TransformAssociateModel", FileFromArmature(node)));
    const std::int64_t cluster =
        document.Add({"Deformer", "SubDeformer", "Cluster"}, nodes_[node].name, std::move(children));
    document.Connect(cluster, deformer);
    document.Connect(models[node].id, cluster);
  }
}

void WrittenBinding::AddBindPose(std::span<const WrittenModel> models, FbxDocument& document) const {
  std::map<int, const Eigen::Affine3d*> posed;  // Autodesk's reader wants all their ancestors too.
  for (int node = 0; node < std::ssize(nodes_); ++node) {
    if (!nodes_[node].is_joint && nodes_[node].skin < 0) continue;
    for (int above = node; above >= 0 && !posed.contains(above); above = nodes_[above].parent)
      posed[above] = &file_from_node_[above];
  }
  if (posed.empty()) return;
  std::vector<FbxRecord> children = {FbxField("Type", "BindPose"), FbxField("Version", 100),
                                     FbxField("NbPoseNodes", static_cast<std::int32_t>(posed.size()))};
  for (const auto& [node, matrix] : posed)
    children.push_back({"PoseNode", {}, {FbxField("Node", models[node].id), FbxField("Matrix", *matrix)}});
  document.Add({"Pose", "Pose", "BindPose"}, "BindPose", std::move(children));
}

Eigen::Affine3d WrittenBinding::FileFromArmature(int joint) const {
  while (joint >= 0 && nodes_[joint].is_joint) joint = nodes_[joint].parent;
  return joint < 0 ? Eigen::Affine3d::Identity() : file_from_node_[joint];
}

// Blender's bones cannot rest with a scale, so joints are bound without theirs, and get it as part of every pose.
void WrittenBinding::FollowParents(const std::vector<bool>& is_bound) {
  for (const int index : ParentsFirst(nodes_)) {
    if (is_bound[index]) continue;
    const SceneNode& node = nodes_[index];
    NodePose pose = node.rest;
    if (node.is_joint) pose.scale.setOnes();
    file_from_node_[index] = node.parent < 0 ? pose.Matrix() : file_from_node_[node.parent] * pose.Matrix();
  }
}

// Any place gives the same animation, as long as the joints come out at their armature's scale. The best one has the
// character stand where it should.
Eigen::Affine3d WrittenBinding::PlaceMesh(const SceneSkin& skin, const Eigen::Affine3d& file_from_node) const {
  if (skin.joints.empty()) return file_from_node;
  const auto by_joint = [&](std::size_t joint) {
    return Eigen::Affine3d(file_from_node_[skin.joints[joint]] * skin.joint_from_mesh[joint]);
  };
  Eigen::Affine3d by_first = by_joint(0);
  bool rests_as_bound = true;
  for (std::size_t joint = 1; joint < skin.joints.size(); ++joint)
    rests_as_bound = rests_as_bound && by_joint(joint).isApprox(by_first, 1e-4);
  if (rests_as_bound) return by_first;

  // The nodes hold some other pose. The mesh was bound in the file's frame or in its node's.
  const NodePose hint = NodePose::Of(by_first), node = NodePose::Of(file_from_node);
  const bool is_nearer_node =
      hint.rotation.angularDistance(node.rotation) <= hint.rotation.angularDistance(Eigen::Quaterniond::Identity());
  NodePose place = is_nearer_node ? node : NodePose();
  place.scale.setConstant(std::cbrt(std::abs(hint.scale.prod())));
  place.scale.x() = std::copysign(place.scale.x(), hint.scale.x());
  return place.Matrix();
}

}  // namespace driftless
