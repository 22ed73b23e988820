#include "tests/formats/fbx/sample_files.h"

#include <fmt/format.h>
#include <zlib.h>

#include <bit>
#include <cmath>

#include "base/bytes.h"
#include "tests/support/files.h"

namespace driftless {
namespace {

void AppendValue(const FbxValue& value, bool deflates, LittleEndianWriter& out) {
  out.Write<std::uint8_t>("CYILFDSRbilfd"[value.index()]);
  const auto append_sized = [&](std::string_view bytes) {
    out.Write<std::uint32_t>(bytes.size());
    out.Append(bytes);
  };
  std::visit(
      [&]<typename Value>(const Value& given) {
        if constexpr (std::is_arithmetic_v<Value>) {
          out.Append({reinterpret_cast<const char*>(&given), sizeof(given)});
        } else if constexpr (std::is_same_v<Value, std::string>) {
          append_sized(given);
        } else if constexpr (std::is_same_v<Value, FbxBytes>) {
          append_sized(given.bytes);
        } else {
          const std::string_view plain(reinterpret_cast<const char*>(given.data()), given.size() * sizeof(given[0]));
          uLongf size = compressBound(plain.size());
          std::string packed(size, '\0');
          compress(reinterpret_cast<Bytef*>(packed.data()), &size, reinterpret_cast<const Bytef*>(plain.data()),
                   plain.size());
          out.Write<std::uint32_t>(given.size());
          out.Write<std::uint32_t>(deflates ? 1 : 0);
          append_sized(deflates ? std::string_view(packed.data(), size) : plain);
        }
      },
      value);
}

void AppendChildren(const FbxRecord& parent, int width, bool deflates, LittleEndianWriter& out) {
  for (const FbxRecord& record : parent.children) {
    const std::size_t start = out.size();
    out.AppendZeros(3 * width);
    out.Write<std::uint8_t>(record.name.size());
    out.Append(record.name);
    const std::size_t values_start = out.size();
    for (const FbxValue& value : record.values) AppendValue(value, deflates, out);
    out.WriteAt<std::uint32_t>(start + width, record.values.size());
    out.WriteAt<std::uint32_t>(start + 2 * width, out.size() - values_start);
    if (!record.children.empty()) AppendChildren(record, width, deflates, out);
    out.WriteAt<std::uint32_t>(start, out.size());
  }
  out.AppendZeros(3 * width + 1);
}

}  // namespace

std::string Entry(std::string_view name, std::string_view type, std::string_view values) {
  return fmt::format("P: \"{}\", \"{}\", \"\", \"A\",{}\n", name, type, values);
}

std::string Entry(std::string_view name, double number) { return Entry(name, "Number", fmt::to_string(number)); }

std::string Entry(std::string_view name, const Eigen::Vector3d& vector) {
  return Entry(name, name.starts_with("Lcl") ? name : "Vector3D",
               fmt::format("{},{},{}", vector[0], vector[1], vector[2]));
}

std::string Flag(std::string_view name, int value) { return Entry(name, "enum", std::to_string(value)); }

std::string List(std::string_view name, const std::vector<double>& numbers) {
  return fmt::format("{}: *{} {{\na: {}\n}}\n", name, numbers.size(), fmt::join(numbers, ","));
}

int SampleFbx::Object(std::string_view kind, std::string_view name, std::string_view object_class,
                      std::string_view entries, std::string_view body) {
  objects_ += fmt::format("{0}: {1}, \"{0}::{2}\", \"{3}\" {{\n{4}Properties70:  {{\n{5}}}\n}}\n", kind, ++last_id_,
                          name, object_class, body, entries);
  return last_id_;
}

void SampleFbx::Connect(int source, int destination, std::string_view property) {
  connections_ += property.empty() ? fmt::format("C: \"OO\",{},{}\n", source, destination)
                                   : fmt::format("C: \"OP\",{},{}, \"{}\"\n", source, destination, property);
}

int SampleFbx::Model(std::string_view name, int parent, std::string_view entries) {
  const int model = Object("Model", name, "Null", entries, "Version: 232\nShading: T\n");
  Connect(model, parent);
  return model;
}

int SampleFbx::Geometry(int model, std::string_view body) {
  const std::string square =
      List("Vertices", {0, 0, 0, 1, 0, 0, 1, 1, 0, 0, 1, 0}) + List("PolygonVertexIndex", {0, 1, 2, -4});
  const int geometry = Object("Geometry", "", "Mesh", "", std::string(body).append(square));
  Connect(geometry, model);
  return geometry;
}

int SampleFbx::Cluster(int skin, int bone, const std::vector<double>& points, const std::vector<double>& weights,
                       const Eigen::Affine3d& bone_from_mesh) {
  const int cluster = Object("Deformer", "", "Cluster", "",
                             List("Indexes", points) + List("Weights", weights) +
                                 List("Transform", {bone_from_mesh.data(), bone_from_mesh.data() + 16}));
  Connect(cluster, skin);
  Connect(bone, cluster);
  return cluster;
}

void SampleFbx::Take(std::string_view name, double first_frame, double last_frame) {
  const auto time = [&](const char* entry, double frame) {
    return Entry(entry, "KTime", std::to_string(std::llround(frame / frames_per_s * kTicksPerSecond)));
  };
  stack_ = Object("AnimationStack", name, "", time("LocalStart", first_frame) + time("LocalStop", last_frame));
  Layer("");
}

void SampleFbx::Layer(std::string_view entries) {
  layer_ = Object("AnimationLayer", "", "", entries);
  Connect(layer_, stack_);
}

void SampleFbx::Animate(int object, std::string_view property, const std::vector<SampleKeys>& axes,
                        std::string_view entries) {
  const int node =
      Object("AnimationCurveNode", "", "",
             entries.empty() && axes.size() == 3 ? Entry("d|X", 0) + Entry("d|Y", 0) + Entry("d|Z", 0) : entries);
  Connect(node, layer_);
  Connect(node, object, property);
  for (std::size_t axis = 0; axis < axes.size(); ++axis) {
    if (axes[axis].empty()) continue;
    std::vector<double> times, values, flags, tangents;
    for (const SampleKey& key : axes[axis]) {
      times.push_back(std::round(key.frame / frames_per_s * kTicksPerSecond));
      values.push_back(key.value);
      flags.push_back(key.flags);
      for (const int bits : {std::bit_cast<int>(key.start_slope), std::bit_cast<int>(key.end_slope),
                             key.start_weight | key.end_weight << 16, 0})
        tangents.push_back(bits);
    }
    Connect(Object("AnimationCurve", "", "", "",
                   "Default: 0\nKeyVer: 4009\n" + List("KeyTime", times) + List("KeyValueFloat", values) +
                       List("KeyAttrFlags", flags) + List("KeyAttrDataFloat", tangents) +
                       List("KeyAttrRefCount", std::vector<double>(times.size(), 1))),
            node, property.starts_with("Lcl") ? fmt::format("d|{}", "XYZ"[axis]) : fmt::format("d|{}", property));
  }
}

std::string SampleFbx::Text() const {
  std::string definitions = fmt::format(
      "ObjectType: \"Model\" {{\nCount: 1\nPropertyTemplate: \"FbxNode\" {{\nProperties70: {{\n{}}}\n}}\n}}\n",
      model_defaults);
  for (const char* kind : {"AnimationStack", "AnimationLayer", "AnimationCurveNode", "AnimationCurve"})
    definitions += fmt::format("ObjectType: \"{}\" {{\nCount: 1\n}}\n", kind);
  return fmt::format(
      "; FBX 7.4.0 project file\nFBXHeaderExtension:  {{\nFBXHeaderVersion: 1003\nFBXVersion: 7400\n}}\n"
      "GlobalSettings:  {{\nVersion: 1000\nProperties70:  {{\n{}}}\n}}\nDefinitions:  {{\nVersion: 100\n{}}}\n"
      "Objects:  {{\n{}}}\nConnections:  {{\n{}}}\n",
      settings, definitions, objects_, connections_);
}

SampleFbx SampleCharacter() {
  SampleFbx fbx;
  const int hips =
      fbx.Model("Hips", 0, Entry("Lcl Scaling", {2, 2, 2}) + Entry("RotationPivot", {1, 2, 3}) + Flag("TCHour", 3));
  const int spine = fbx.Model("Spine", hips, Entry("Lcl Translation", {0, 10, 0}) + Flag("InheritType", 2));
  const int body = fbx.Model("Body");
  const int geometry = fbx.Geometry(body,
                                    "LayerElementUV: 0 {\nMappingInformationType: "
                                    "\"ByPolygonVertex\"\nReferenceInformationType: \"IndexToDirect\"\n" +
                                        List("UV", {0, 0, 1, 1}) + List("UVIndex", {0, 1, 1, 0}) + "}\n");
  const int skin = fbx.Object("Deformer", "", "Skin"), shapes = fbx.Object("Deformer", "face", "BlendShape");
  fbx.Cluster(skin, hips, {0, 1}, {1, 0.5});
  fbx.Cluster(skin, spine, {1, 2}, {0.5, 1});
  const int channel = fbx.Object("Deformer", "face.jawOpen", "BlendShapeChannel");
  const int material = fbx.Object("Material", "Skin", ""), texture = fbx.Object("Texture", "", "");
  fbx.Connect(skin, geometry);
  fbx.Connect(shapes, geometry);
  fbx.Connect(channel, shapes);
  fbx.Connect(fbx.Object("Geometry", "half", "Shape", "", List("Indexes", {2}) + List("Vertices", {0, 0, 1})), channel);
  fbx.Connect(fbx.Object("Geometry", "full", "Shape", "", List("Indexes", {2}) + List("Vertices", {0, 0, 4})), channel);
  fbx.Connect(material, body);
  fbx.Connect(texture, material, "DiffuseColor");
  fbx.Connect(fbx.Object("Video", "", "Clip", "",
                         "RelativeFilename: \"maps\\skin.png\"\nContent: ,\n \"AAEC/w==\",\n \"eHl6\"\n"),
              texture);
  fbx.Take("Walk", 0, 4);
  fbx.Animate(hips, "Lcl Rotation",
              {{{0, 0, kCubicKey | kGivenSlopes | kWeightedStart, 1.5F}, {3, 90, kCubicKey}, {4, 20}}});
  fbx.Animate(channel, "DeformPercent", {{{0, 0}, {4, 100}}});
  fbx.Layer(Entry("Weight", 50));
  fbx.Animate(hips, "Lcl Rotation", {{}, {{0, 0}, {4, 30}}});
  return fbx;
}

std::string AsBinaryFbx(const FbxRecord& root, int version, bool deflates) {
  std::string bytes("Kaydara FBX Binary  \0\x1a\0", 23);
  LittleEndianWriter out(bytes);
  out.Write<std::int32_t>(version);
  AppendChildren(root, version >= 7500 ? 8 : 4, deflates, out);
  return bytes;
}

FbxFile ReadFbxBytes(std::string_view bytes) {
  static const ScratchFolder folder;
  std::filesystem::remove(folder / "sample.fbx");  // To overwrite it would wait for the disk.
  return ReadFbx(folder.Write("sample.fbx", bytes));
}

std::string RefusalOf(std::string_view bytes) {
  try {
    const FbxFile file = ReadFbxBytes(bytes);
    for (int take = static_cast<int>(ListTakes(file).size()); take-- > 0;) ReadTake(file, take);
    return "";
  } catch (const InputError& error) {
    return error.what();
  }
}

std::vector<Eigen::Affine3d> StageFromNodes(const SceneGraph& scene, const Animation& animation, int frame) {
  std::vector<SceneNode> nodes = scene.nodes;
  for (const NodeTrack& track : animation.nodes) {
    nodes.at(track.node).rest = {KeyAt(track.translations, frame).cast<double>(),
                                 KeyAt(track.rotations, frame).cast<double>(),
                                 KeyAt(track.scales, frame).cast<double>()};
  }
  std::vector<Eigen::Affine3d> places = FileFromNodes(nodes);
  for (Eigen::Affine3d& place : places) place = scene.stage_from_file * place;
  return places;
}

std::vector<Eigen::Vector3d> VerticesOnStage(const SceneGraph& scene, const Animation& animation, int frame, int node) {
  const std::vector<Eigen::Affine3d> stage_from_node = StageFromNodes(scene, animation, frame);
  std::vector<Eigen::Vector3d> vertices;
  for (const Surface& surface : scene.meshes.at(scene.nodes[node].mesh).surfaces) {
    std::vector<Eigen::Vector3f> points = surface.positions;
    for (const MorphTrack& track : animation.morphs) {
      if (track.node != node) continue;
      const MorphOffsets& offsets = surface.morphs.at(track.morph);
      for (std::size_t place = 0; place < offsets.vertices.size(); ++place)
        points.at(offsets.vertices[place]) += track.weights.at(frame) * offsets.positions.at(place);
    }
    for (std::size_t vertex = 0; vertex < points.size(); ++vertex) {
      const Eigen::Vector3d point = points[vertex].cast<double>();
      vertices.push_back(scene.nodes[node].skin < 0 ? stage_from_node[node] * point : Eigen::Vector3d(0, 0, 0));
      for (int place = 0; place < surface.influences_per_vertex; ++place) {
        const SceneSkin& skin = scene.skins.at(scene.nodes[node].skin);
        const auto [joint, weight] = surface.influences.at(vertex * surface.influences_per_vertex + place);
        vertices.back() +=
            weight * (stage_from_node.at(skin.joints.at(joint)) * (skin.joint_from_mesh.at(joint) * point));
      }
    }
  }
  return vertices;
}

}  // namespace driftless
