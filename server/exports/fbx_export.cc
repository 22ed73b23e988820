#include <assimp/scene.h>

#include <algorithm>
#include <assimp/Exporter.hpp>
#include <cstring>
#include <ostream>

#include "motion/euler.h"
#include "motion/unique_names.h"
#include "server/exports/bound_body.h"
#include "server/exports/formats.h"
#include "server/exports/tracks.h"

// An aiScene owns, and deletes, all that is made with `new` here.

namespace driftless {
namespace {

constexpr double kFbxUnitsPerMetre = 100;

aiVector3D ToAssimp(const Eigen::Vector3d& vector, double scale) {
  return {static_cast<float>(scale * vector.x()), static_cast<float>(scale * vector.y()),
          static_cast<float>(scale * vector.z())};
}

aiMatrix4x4 ToAssimp(const Rigid3d& transform) {
  const Eigen::Quaterniond& q = transform.rotation;
  return {aiVector3D(1), aiQuaternion(q.w(), q.x(), q.y(), q.z()), ToAssimp(transform.translation, kFbxUnitsPerMetre)};
}

template <typename Item>
void AllocateList(std::size_t size, Item*& list, unsigned& count) {
  list = new Item[size]();
  count = size;
}

aiNode* AddChildNode(aiNode& parent, const std::string& name) {
  auto* child = new aiNode(name);
  parent.addChildren(1, &child);
  return child;
}

// Blender welds a bone that starts just where its parent seems to end, and then ignores its translation. Binding
// every other level a hair's breadth aside prevents that.
void LoosenJoints(const Skeleton& skeleton, BoundBody& body) {
  std::vector<bool> is_aside;
  for (std::size_t index = 0; index < skeleton.joints.size(); ++index) {
    is_aside.push_back(index > 0 && !is_aside[skeleton.joints[index].parent]);
    if (is_aside.back()) body.stage_from_joint[index].translation += Eigen::Vector3d(2e-5, 1e-5, 3e-5);
  }
}

void FillBone(const BoundBody& body, int joint, aiBone& bone) {
  bone.mOffsetMatrix = ToAssimp(body.stage_from_joint[joint].Inverse());
  std::vector<aiVertexWeight> weights;
  for (unsigned index = 0; index < body.vertices.size(); ++index) {
    const BoundBody::Vertex& vertex = body.vertices[index];
    for (const int slot : {0, 1}) {
      if (vertex.joints[slot] == joint && vertex.weights[slot] > 0) weights.emplace_back(index, vertex.weights[slot]);
    }
  }
  if (weights.empty()) return;
  AllocateList(weights.size(), bone.mWeights, bone.mNumWeights);
  std::ranges::copy(weights, bone.mWeights);
}

void FillMesh(const Skeleton& skeleton, const BoundBody& body, aiMesh& mesh) {
  mesh.mName = "Body";
  mesh.mPrimitiveTypes = aiPrimitiveType_TRIANGLE;
  AllocateList(body.vertices.size(), mesh.mVertices, mesh.mNumVertices);
  AllocateList(body.vertices.size(), mesh.mNormals, mesh.mNumVertices);
  for (unsigned index = 0; index < mesh.mNumVertices; ++index) {
    mesh.mVertices[index] = ToAssimp(body.vertices[index].position, kFbxUnitsPerMetre);
    mesh.mNormals[index] = ToAssimp(body.vertices[index].normal, 1);
  }
  AllocateList(body.triangles.size(), mesh.mFaces, mesh.mNumFaces);
  for (unsigned index = 0; index < mesh.mNumFaces; ++index) {
    AllocateList(3, mesh.mFaces[index].mIndices, mesh.mFaces[index].mNumIndices);
    std::ranges::copy(body.triangles[index].corners, mesh.mFaces[index].mIndices);
  }
  // Also those that move no skin, which would otherwise not be written as bones.
  AllocateList(skeleton.joints.size(), mesh.mBones, mesh.mNumBones);
  for (int joint = 0; joint < std::ssize(skeleton.joints); ++joint) {
    mesh.mBones[joint] = new aiBone;
    mesh.mBones[joint]->mName = skeleton.joints[joint].name;
    FillBone(body, joint, *mesh.mBones[joint]);
  }
}

void AddBoundBody(const Skeleton& skeleton, const BoundBody& body, aiScene& scene) {
  // Bones are found by name, depth first. No joint's is empty, and the mesh comes last.
  scene.mRootNode = new aiNode("");
  std::vector<aiNode*> nodes;
  for (int index = 0; index < std::ssize(skeleton.joints); ++index) {
    const Joint& joint = skeleton.joints[index];
    nodes.push_back(AddChildNode(index == 0 ? *scene.mRootNode : *nodes[joint.parent], joint.name));
    nodes.back()->mTransformation = ToAssimp(body.ParentFromJoint(skeleton, index));
  }
  aiNode* mesh_node = AddChildNode(*scene.mRootNode, "Body");
  AllocateList(1, mesh_node->mMeshes, mesh_node->mNumMeshes);
  AllocateList(1, scene.mMeshes, scene.mNumMeshes);
  scene.mMeshes[0] = new aiMesh;
  FillMesh(skeleton, body, *scene.mMeshes[0]);

  AllocateList(1, scene.mMaterials, scene.mNumMaterials);
  scene.mMaterials[0] = new aiMaterial;
  const aiColor3D grey(0.6F);
  scene.mMaterials[0]->AddProperty(&mesh_node->mName, AI_MATKEY_NAME);
  scene.mMaterials[0]->AddProperty(&grey, 1, AI_MATKEY_COLOR_DIFFUSE);
}

// The rotation keys get only their times: see SetEulerCurves().
void FillChannel(const Clip& clip, int joint, aiNodeAnim& channel) {
  const JointTrack track = TrackOf(clip, joint);
  AllocateList(track.translations.size(), channel.mPositionKeys, channel.mNumPositionKeys);
  for (unsigned key = 0; key < channel.mNumPositionKeys; ++key) {
    channel.mPositionKeys[key] = {key * clip.frame_time_s(), ToAssimp(track.translations[key], kFbxUnitsPerMetre)};
  }
  AllocateList(clip.frame_count(), channel.mRotationKeys, channel.mNumRotationKeys);
  for (unsigned key = 0; key < channel.mNumRotationKeys; ++key) {
    channel.mRotationKeys[key].mTime = key * clip.frame_time_s();
  }
  AllocateList(1, channel.mScalingKeys, channel.mNumScalingKeys);
  channel.mScalingKeys[0].mValue = aiVector3D(1);
}

void AddTake(const SolvedActor& actor, const Skeleton& skeleton, aiScene& scene) {
  AllocateList(1, scene.mAnimations, scene.mNumAnimations);
  scene.mAnimations[0] = new aiAnimation;
  aiAnimation& animation = *scene.mAnimations[0];
  animation.mName = AsLabel(actor.name);
  // Assimp takes a key's time for seconds, whatever a tick is, and cuts the duration down to whole ones.
  animation.mTicksPerSecond = 1;
  animation.mDuration = std::ceil(actor.clip.frame_count() * actor.clip.frame_time_s());
  AllocateList(skeleton.joints.size(), animation.mChannels, animation.mNumChannels);
  for (int joint = 0; joint < std::ssize(skeleton.joints); ++joint) {
    animation.mChannels[joint] = new aiNodeAnim;
    animation.mChannels[joint]->mNodeName = skeleton.joints[joint].name;
    FillChannel(actor.clip, joint, *animation.mChannels[joint]);
  }

  constexpr std::int32_t kCustomTimeMode = 14;
  scene.mMetaData = new aiMetadata;
  scene.mMetaData->Add("TimeMode", kCustomTimeMode);
  scene.mMetaData->Add("CustomFrameRate", 1 / actor.clip.frame_time_s());
}

// Returns the values of the next curve in `rest`, and moves `rest` past them.
std::span<char> NextCurve(std::span<char>& rest) {
  constexpr std::string_view kTag = "\rKeyValueFloatf";  // The name's length, the name, and the type: float array.
  struct {
    std::uint32_t count, compression, bytes;
  } array{};
  const std::size_t tag = std::string_view(rest.data(), rest.size()).find(kTag);
  const std::size_t start = tag + kTag.size() + sizeof(array);
  const bool is_found = tag != std::string_view::npos && start <= rest.size();
  if (is_found) std::memcpy(&array, &rest[tag + kTag.size()], sizeof(array));
  if (!is_found || array.compression != 0 || array.bytes > rest.size() - start) {
    throw std::runtime_error("this version of Assimp stores curves in another way");
  }
  const std::span<char> values = rest.subspan(start, array.bytes);
  rest = rest.subspan(start + array.bytes);
  return values;
}

// Assimp turns each quaternion into Euler angles by itself, in single precision: they are wrong near a quarter turn
// about Y, and jump by half turns, through which a player would spin the joint. So ours are put in their place.
// Each joint has nine curves: X, Y and Z of its translation, rotation and scale.
void SetEulerCurves(const Clip& clip, std::span<char> file) {
  for (int joint = 0; joint < std::ssize(clip.skeleton().joints); ++joint) {
    std::array<std::span<char>, 9> curves;
    for (std::span<char>& curve : curves) curve = NextCurve(file);
    const std::span rotation = std::span(curves).subspan(3, 3);
    for (const std::span<char> curve : rotation) {
      if (curve.size() != clip.frame_count() * sizeof(float)) throw std::runtime_error("Assimp dropped some keys");
    }
    EulerAngles angles{.count = 3, .axes = {2, 1, 0}};
    for (int frame = 0; frame < clip.frame_count(); ++frame) {
      angles = ToEulerAngles(clip.GetJoint(frame, joint).rotation, angles);
      for (int turn = 0; turn < angles.count; ++turn) {
        const auto degrees = static_cast<float>(angles.degrees[turn]);
        std::memcpy(&rotation[angles.axes[turn]][frame * sizeof(float)], &degrees, sizeof(float));
      }
    }
  }
}

}  // namespace

void WriteFbx(const SolvedActor& actor, std::ostream& bytes) {
  Skeleton skeleton = actor.clip.skeleton();
  for (Joint& joint : skeleton.joints) {
    joint.name = AsLabel(joint.name);
    std::ranges::replace(joint.name, '$', '_');  // Assimp obeys names that hold "_$AssimpFbx$".
  }
  MakeNamesUnique(skeleton);
  BoundBody body = BindBody(*actor.performance);
  LoosenJoints(skeleton, body);

  aiScene scene;
  AddBoundBody(skeleton, body, scene);
  AddTake(actor, skeleton, scene);
  Assimp::Exporter exporter;
  const aiExportDataBlob* blob = exporter.ExportToBlob(&scene, "fbx");
  if (blob == nullptr) throw std::runtime_error(exporter.GetErrorString());
  const std::span file(static_cast<char*>(blob->data), blob->size);
  SetEulerCurves(actor.clip, file);
  bytes.write(file.data(), std::ssize(file));
}

}  // namespace driftless
