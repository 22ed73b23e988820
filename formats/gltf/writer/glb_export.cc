#include "formats/gltf/writer/glb_export.h"

#include <tiny_gltf.h>

#include <algorithm>
#include <bit>
#include <cstdint>
#include <ostream>

#include "formats/gltf/writer/bound_body.h"
#include "formats/solved/tracks.h"
#include "motion/skeleton.h"

namespace driftless {
namespace {

static_assert(std::endian::native == std::endian::little);

template <typename Item>
int AddItem(std::vector<Item>& items, Item item) {
  items.push_back(std::move(item));
  return static_cast<int>(items.size()) - 1;
}

// Appends the numbers to the one buffer, and returns their accessor. Every kind here fills whole 4-byte words.
template <typename Number>
int AddAccessor(tinygltf::Model& model, const std::vector<Number>& numbers, int type, int target = 0) {
  std::vector<unsigned char>& data = model.buffers[0].data;
  tinygltf::BufferView view;
  view.buffer = 0;
  view.byteOffset = data.size();
  view.byteLength = numbers.size() * sizeof(Number);
  view.target = target;
  const auto* bytes = reinterpret_cast<const unsigned char*>(numbers.data());
  data.insert(data.end(), bytes, bytes + view.byteLength);

  tinygltf::Accessor accessor;
  accessor.bufferView = AddItem(model.bufferViews, std::move(view));
  accessor.componentType = std::is_same_v<Number, float> ? TINYGLTF_COMPONENT_TYPE_FLOAT
                           : sizeof(Number) == 2         ? TINYGLTF_COMPONENT_TYPE_UNSIGNED_SHORT
                                                         : TINYGLTF_COMPONENT_TYPE_UNSIGNED_INT;
  accessor.type = type;
  accessor.count = numbers.size() / tinygltf::GetNumComponentsInType(type);
  return AddItem(model.accessors, std::move(accessor));
}

template <typename Matrix>
void AppendFloats(const Matrix& matrix, std::vector<float>& floats) {
  floats.insert(floats.end(), matrix.data(), matrix.data() + matrix.size());
}

void PlaceNode(const Rigid3d& parent_from_node, tinygltf::Node& node) {
  const auto& [rotation, translation] = parent_from_node;
  node.rotation = {rotation.x(), rotation.y(), rotation.z(), rotation.w()};
  node.translation = {translation.x(), translation.y(), translation.z()};
}

// A scale would reach the joints below, so the flesh of a squashed bone hangs from a leaf of its own, along its Y.
void AddFleshJoint(const Squash& squash, Skeleton& skeleton, BoundBody& body) {
  const int flesh = static_cast<int>(skeleton.joints.size());
  skeleton.joints.push_back({skeleton.joints[squash.joint].name + "_flesh", squash.joint});
  const Eigen::Vector3d side = squash.axis.unitOrthogonal();
  Eigen::Matrix3d axes;
  axes << side, squash.axis, side.cross(squash.axis);
  body.stage_from_joint.push_back(body.stage_from_joint[squash.joint] * Rigid3d{Eigen::Quaterniond(axes)});
  for (BoundBody::Vertex& vertex : body.vertices) {
    for (const int slot : {0, 1}) {
      if (vertex.joints[slot] == squash.joint && vertex.weights[slot] > 0) vertex.joints[slot] = flesh;
    }
  }
}

// The joints are the first nodes, in their order.
void AddSkeleton(Skeleton skeleton, const BoundBody& body, const std::string& name, tinygltf::Model& model) {
  for (Joint& joint : skeleton.joints) joint.name = AsLabel(joint.name);
  MakeNamesUnique(skeleton);
  tinygltf::Skin& skin = model.skins.emplace_back();
  skin.name = name;
  skin.skeleton = 0;
  std::vector<float> inverse_binds;
  for (int index = 0; index < std::ssize(skeleton.joints); ++index) {
    const Joint& joint = skeleton.joints[index];
    model.nodes.emplace_back().name = joint.name;
    PlaceNode(body.ParentFromJoint(skeleton, index), model.nodes.back());
    (index == 0 ? model.scenes[0].nodes : model.nodes[joint.parent].children).push_back(index);
    skin.joints.push_back(index);
    const Rigid3d inverse = body.stage_from_joint[index].Inverse();
    const Eigen::Matrix4f matrix =
        (Eigen::Translation3d(inverse.translation) * inverse.rotation).matrix().cast<float>();
    inverse_binds.insert(inverse_binds.end(), matrix.data(), matrix.data() + matrix.size());
  }
  skin.inverseBindMatrices = AddAccessor(model, inverse_binds, TINYGLTF_TYPE_MAT4);
}

tinygltf::Primitive AddSurface(const BoundBody& body, tinygltf::Model& model) {
  std::vector<float> positions, normals, weights;
  std::vector<std::uint16_t> joints;
  std::vector<int> corners;
  for (const BoundBody::Vertex& vertex : body.vertices) {
    AppendFloats(vertex.position, positions);
    AppendFloats(vertex.normal, normals);
    weights.insert(weights.end(), {vertex.weights[0], vertex.weights[1], 0, 0});
    for (const int joint : {vertex.joints[0], vertex.joints[1], 0, 0}) joints.push_back(joint);
  }
  for (const Triangle& face : body.triangles) corners.insert(corners.end(), face.begin(), face.end());

  tinygltf::Primitive surface;
  surface.mode = TINYGLTF_MODE_TRIANGLES;
  surface.indices = AddAccessor(model, corners, TINYGLTF_TYPE_SCALAR, TINYGLTF_TARGET_ELEMENT_ARRAY_BUFFER);
  surface.attributes["NORMAL"] = AddAccessor(model, normals, TINYGLTF_TYPE_VEC3, TINYGLTF_TARGET_ARRAY_BUFFER);
  surface.attributes["JOINTS_0"] = AddAccessor(model, joints, TINYGLTF_TYPE_VEC4, TINYGLTF_TARGET_ARRAY_BUFFER);
  surface.attributes["WEIGHTS_0"] = AddAccessor(model, weights, TINYGLTF_TYPE_VEC4, TINYGLTF_TARGET_ARRAY_BUFFER);
  surface.attributes["POSITION"] = AddAccessor(model, positions, TINYGLTF_TYPE_VEC3, TINYGLTF_TARGET_ARRAY_BUFFER);
  std::vector<double> least(3, HUGE_VAL), most(3, -HUGE_VAL);
  for (std::size_t index = 0; index < positions.size(); ++index) {
    least[index % 3] = std::min<double>(least[index % 3], positions[index]);
    most[index % 3] = std::max<double>(most[index % 3], positions[index]);
  }
  model.accessors.back().minValues = least;
  model.accessors.back().maxValues = most;
  return surface;
}

void AddSkinnedMesh(const BoundBody& body, tinygltf::Model& model) {
  tinygltf::Material& material = model.materials.emplace_back();
  material.name = "Body";
  material.pbrMetallicRoughness.baseColorFactor = {0.6, 0.6, 0.6, 1};
  material.pbrMetallicRoughness.metallicFactor = 0;
  material.pbrMetallicRoughness.roughnessFactor = 0.7;

  tinygltf::Mesh& mesh = model.meshes.emplace_back();
  mesh.primitives.push_back(AddSurface(body, model));
  mesh.primitives[0].material = 0;
  tinygltf::Node node;
  node.name = mesh.name = "Body";
  node.mesh = node.skin = 0;
  model.scenes[0].nodes.push_back(AddItem(model.nodes, std::move(node)));
}

int AddTimes(const std::vector<float>& times_s, tinygltf::Model& model) {
  const int times = AddAccessor(model, times_s, TINYGLTF_TYPE_SCALAR);
  model.accessors[times].minValues = {times_s.front()};
  model.accessors[times].maxValues = {times_s.back()};
  return times;
}

void AddChannel(int node, const char* path, int times, int keys, tinygltf::Model& model) {
  tinygltf::Animation& animation = model.animations.front();
  tinygltf::AnimationSampler sampler;
  sampler.input = times;
  sampler.output = keys;
  tinygltf::AnimationChannel& channel = animation.channels.emplace_back();
  channel.sampler = AddItem(animation.samplers, std::move(sampler));
  channel.target_node = node;
  channel.target_path = path;
}

void AddAnimation(const Clip& clip, std::span<const Squash> squashes, const std::string& name, tinygltf::Model& model) {
  std::vector<float> times_s(clip.frame_count());
  for (int frame = 0; frame < clip.frame_count(); ++frame) times_s[frame] = frame * clip.frame_time_s();
  const int times = AddTimes(times_s, model);
  model.animations.emplace_back().name = name;
  const auto add_channel = [&](int joint, const char* path, const std::vector<float>& keys, int type) {
    AddChannel(joint, path, times, AddAccessor(model, keys, type), model);
  };
  for (int joint = 0; joint < std::ssize(clip.skeleton().joints); ++joint) {
    const JointTrack track = TrackOf(clip, joint);
    std::vector<float> rotations, translations;
    for (const Eigen::Quaterniond& rotation : track.rotations) AppendFloats(rotation.coeffs(), rotations);
    for (const Eigen::Vector3d& translation : track.translations) AppendFloats(translation, translations);
    add_channel(joint, "rotation", rotations, TINYGLTF_TYPE_VEC4);
    if (track.translations.size() > 1) {
      add_channel(joint, "translation", translations, TINYGLTF_TYPE_VEC3);
    } else {
      model.nodes[joint].translation.assign(translations.begin(), translations.end());
    }
  }
  int flesh = static_cast<int>(clip.skeleton().joints.size());
  for (const Squash& squash : squashes) {
    std::vector<float> scales;
    for (const double along : squash.stretch)
      AppendFloats(Eigen::Vector3d(1 / std::sqrt(along), along, 1 / std::sqrt(along)), scales);
    add_channel(flesh++, "scale", scales, TINYGLTF_TYPE_VEC3);
  }
}

tinygltf::Value LensExtras(const Camera& camera) {
  using tinygltf::Value;
  return Value(Value::Object{{"image_width", Value(camera.size.width)},
                             {"image_height", Value(camera.size.height)},
                             {"fx", Value(camera.fx)},
                             {"fy", Value(camera.fy)},
                             {"cx", Value(camera.cx)},
                             {"cy", Value(camera.cy)},
                             {"distortion", Value(Value::Array(camera.distortion.begin(), camera.distortion.end()))},
                             {"mirrored", Value(camera.mirrored)}});
}

Rigid3d StageFromNode(const Camera& camera) {
  const Rigid3d half_turn_about_x{Eigen::Quaterniond(0, 1, 0, 0)};  // glTF's camera looks along -Z, with Y up.
  return camera.camera_from_stage.Inverse() * half_turn_about_x;
}

// A key for each of the clip's frames, from the video's frame of that moment.
void AnimateCamera(const CameraPath& path, const SolvedActor& actor, int node, tinygltf::Model& model) {
  std::vector<float> rotations, translations;
  Eigen::Quaterniond last = Eigen::Quaterniond::Identity();
  for (int frame = 0; frame < actor.clip.frame_count(); ++frame) {
    auto [rotation, translation] = StageFromNode(path.At(actor.offset.ToVideo(actor.clip.TimeOf(frame)) - path.delay));
    if (rotation.dot(last) < 0) rotation.coeffs() *= -1;
    last = rotation;
    AppendFloats(rotation.coeffs(), rotations);
    AppendFloats(translation, translations);
  }
  const int times = model.animations.front().samplers.front().input;
  AddChannel(node, "rotation", times, AddAccessor(model, rotations, TINYGLTF_TYPE_VEC4), model);
  AddChannel(node, "translation", times, AddAccessor(model, translations, TINYGLTF_TYPE_VEC3), model);
}

void AddCamera(const CameraPath& path, const SolvedActor& actor, tinygltf::Model& model) {
  const Camera& camera = path.camera;
  tinygltf::Camera& lens = model.cameras.emplace_back();
  lens.type = "perspective";
  lens.perspective.yfov = 2 * std::atan(camera.size.height / (2 * camera.fy));
  lens.perspective.aspectRatio = (camera.size.width / camera.fx) / (camera.size.height / camera.fy);
  lens.perspective.znear = 0.05;
  lens.perspective.zfar = 2 * kMaxCameraDistanceM;

  tinygltf::Node node;
  node.camera = static_cast<int>(model.cameras.size()) - 1;
  node.name = lens.name = node.camera == 0 ? "Camera" : "Camera" + std::to_string(node.camera + 1);
  node.extras = LensExtras(camera);
  PlaceNode(StageFromNode(camera), node);
  model.scenes[0].nodes.push_back(AddItem(model.nodes, std::move(node)));
  if (!path.moves.empty()) AnimateCamera(path, actor, model.scenes[0].nodes.back(), model);
}

}  // namespace

void WriteGlb(const SolvedActor& actor, std::ostream& bytes) {
  using tinygltf::Value;
  tinygltf::Model model;
  model.asset.generator = "Driftless";
  model.buffers.emplace_back();
  model.defaultScene = 0;
  model.scenes.emplace_back().extras =
      Value(Value::Object{{"frame_rate", Value(1 / actor.clip.frame_time_s())},
                          {"first_motion_frame", Value(actor.performance->suit().first_motion_frame)},
                          {"video_start_s", Value(ToSeconds(actor.offset.ToVideo(SuitTime()).time_since_epoch()))}});
  const std::string name = AsLabel(actor.name);
  BoundBody body = BindBody(*actor.performance);
  Skeleton skeleton = actor.clip.skeleton();
  for (const Squash& squash : actor.squashes) AddFleshJoint(squash, skeleton, body);
  AddSkeleton(skeleton, body, name, model);
  AddSkinnedMesh(body, model);
  AddAnimation(actor.clip, actor.squashes, name, model);
  for (const CameraPath& camera : actor.cameras) AddCamera(camera, actor, model);
  if (!tinygltf::TinyGLTF().WriteGltfSceneToStream(&model, bytes, /*prettyPrint=*/false, /*writeBinary=*/true)) {
    bytes.setstate(std::ios::failbit);
  }
}

}  // namespace driftless
