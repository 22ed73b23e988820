#include "formats/import/character_file.h"

#include <fmt/core.h>

#include <algorithm>

#include "base/error.h"
#include "base/line_reader.h"
#include "base/output_file.h"
#include "formats/bvh/bvh.h"
#include "formats/gltf/gltf_nodes.h"
#include "formats/import/joint_map.h"
#include "formats/import/suit_file.h"
#include "motion/figure.h"
#include "motion/skeleton.h"

namespace driftless {
namespace {

struct Bone {
  std::string name;
  int parent = -1;
  Rigid3d scene_from_bone;
};

// A VRM's humanoid bones, with no rotations, or else the joints of the skins. By node.
std::map<int, Bone> BonesOf(const GltfNodes& gltf) {
  std::map<int, Bone> bones;
  for (const auto& [name, node] : gltf.vrm_bones) bones[node] = {name, -1, {.translation = gltf.PlaceOfBone(node)}};
  const bool has_skin = std::ranges::any_of(gltf.nodes, &GltfNodes::Node::is_joint);
  for (int index = 0; !gltf.vrm_version && index < std::ssize(gltf.nodes); ++index) {
    const GltfNodes::Node& node = gltf.nodes[index];
    if (has_skin && !node.is_joint) continue;
    bones[index] = {
        node.name, -1, {Eigen::Quaterniond(node.scene_from_node.rotation()), node.scene_from_node.translation()}};
  }
  if (std::ssize(bones) > kMaxBvhJoints) throw InputError(fmt::format("it has more than {} bones", kMaxBvhJoints));
  for (auto& [node, bone] : bones) {
    const Rigid3d& place = bone.scene_from_bone;
    if (!(place.translation.norm() < 1e6) || !place.rotation.coeffs().allFinite())
      throw InputError("a bone has no place");
    bone.parent = gltf.nodes[node].parent;
    while (bone.parent >= 0 && !bones.contains(bone.parent)) bone.parent = gltf.nodes[bone.parent].parent;
  }
  return bones;
}

void AddTree(const std::map<int, Bone>& bones, int node, int parent, Skeleton& skeleton, Pose& pose) {
  using enum Channel;
  const Bone& bone = bones.at(node);
  const int index = static_cast<int>(pose.size());
  int depth = 2;  // Itself, and a root that may be added.
  for (int above = parent; above >= 0; above = skeleton.joints[above].parent) ++depth;
  if (depth >= kMaxBvhDepth) throw InputError(fmt::format("its bones are nested more than {} deep", kMaxBvhDepth - 2));
  pose.push_back((parent < 0 ? Rigid3d() : bones.at(bone.parent).scene_from_bone.Inverse()) * bone.scene_from_bone);
  skeleton.joints.push_back({bone.name, parent, pose.back().translation, {}, {kYrotation, kXrotation, kZrotation}});
  for (const auto& [child, other] : bones) {
    if (other.parent == node) AddTree(bones, child, index, skeleton, pose);
  }
  // BVH wants an end to every chain.
  if (std::ssize(pose) == index + 1) skeleton.joints[index].end_site = Eigen::Vector3d::Zero();
}

// The largest tree, as a prop may have bones too.
std::pair<Skeleton, Pose> ReadGltfSkeleton(const std::filesystem::path& path) try {
  const std::map<int, Bone> bones = BonesOf(ReadGltfNodes(path));
  std::pair<Skeleton, Pose> largest;
  for (const auto& [node, bone] : bones) {
    std::pair<Skeleton, Pose> tree;
    if (bone.parent < 0) AddTree(bones, node, -1, tree.first, tree.second);
    if (tree.second.size() > largest.second.size()) largest = std::move(tree);
  }
  if (largest.second.empty()) throw InputError("it has no skeleton");
  return largest;
} catch (const InputError& error) {
  throw InputError(fmt::format("{}: {}; give a rigged character as .glb, .gltf, .vrm or .bvh.",
                               Printable(path.string()), error.what()));
}

Character LoadGltfCharacter(const std::filesystem::path& path, const std::optional<std::filesystem::path>& joint_map) {
  constexpr double kUsualLegM = 0.8;
  auto [skeleton, pose] = ReadGltfSkeleton(path);
  MakeNamesWords(skeleton);
  const Humanoid humanoid = FindRoles(skeleton, joint_map);
  RequireRoles(humanoid, path.string());
  const double size = Figure(skeleton, humanoid, pose).LegLength() / kUsualLegM;
  if (!(size > 1e-3)) throw InputError(fmt::format("{}: its legs have no length; check its scale.", path.string()));
  for (const int joint : {0, humanoid[Role::kHips]}) CompleteChannels(skeleton.joints[joint]);
  Clip clip = Clip::OfFrames(std::move(skeleton), 1, 1);
  clip.SetPose(0, pose);
  clip.ScaleLengths(1 / size);
  Character character = CharacterOf(MakeSuitRecording(clip, humanoid, path.string()));
  // The file's own rest pose, even if its bones happen to stand without their rotations.
  clip.GetPose(0, character.recording.standing_pose);
  const auto is_turned = [](const Rigid3d& joint) { return !joint.rotation.vec().isZero(1e-6); };
  character.recording.first_motion_frame = std::ranges::any_of(pose, is_turned) ? 1 : 0;
  character.size = size;
  return character;
}

}  // namespace

Character LoadCharacter(const std::filesystem::path& path, const std::optional<std::filesystem::path>& joint_map) {
  const std::string extension = LowerCaseExtension(path);
  if (extension == ".fbx")
    throw InputError(fmt::format("{}: FBX is not read; convert the character to .glb in Blender.", path.string()));
  Character character = extension == ".glb" || extension == ".gltf" || extension == ".vrm"
                            ? LoadGltfCharacter(path, joint_map)
                            : CharacterOf(LoadSuitRecording(path, joint_map));
  try {
    RigOf(character);
  } catch (const InputError& error) {
    throw InputError(
        fmt::format("{}: {}; give a humanoid that stands in a T-pose or an A-pose.", path.string(), error.what()));
  }
  return character;
}

}  // namespace driftless
