#include "formats/gltf/gltf_nodes.h"

#include <fmt/core.h>

#include <bit>
#include <cerrno>
#include <cstring>

#include "base/error.h"
#include "base/files.h"
#include "formats/json/json.h"

namespace driftless {
namespace {

constexpr std::size_t kGlbHeaderBytes = 20;
constexpr std::size_t kLargestGltfJson = 16 << 20;
constexpr std::size_t kMostNodes = 65536;
constexpr int kDeepestNode = 256;

// A binary file begins with its JSON.
Json ParseGltf(std::string_view start) {
  static_assert(std::endian::native == std::endian::little);
  std::size_t length = start.size();
  if (start.size() >= kGlbHeaderBytes && start.starts_with("glTF")) {
    std::uint32_t declared = 0;
    std::memcpy(&declared, &start[12], sizeof(declared));
    length = declared;
    start.remove_prefix(kGlbHeaderBytes);
  } else if (start.substr(0, 64).find('{') == std::string_view::npos) {
    throw InputError("it is not a glTF file");
  }
  if (length > kLargestGltfJson)
    throw InputError(fmt::format("its JSON is larger than {} MiB", kLargestGltfJson >> 20));
  return Json::parse(start.substr(0, length));
}

Eigen::Affine3d ParentFromNode(const Json& node) {
  if (node.contains("matrix")) {
    return Eigen::Affine3d(Eigen::Matrix4d(node["matrix"].get<std::array<double, 16>>().data()));
  }
  const Eigen::Vector3d translation(node.value("translation", std::array<double, 3>{}).data());
  const Eigen::Quaterniond rotation(node.value("rotation", std::array<double, 4>{0, 0, 0, 1}).data());
  const Eigen::Vector3d scale(node.value("scale", std::array<double, 3>{1, 1, 1}).data());
  return Eigen::Affine3d().fromPositionOrientationScale(translation, rotation.normalized(), scale);
}

std::size_t CheckedNode(const Json& index, const GltfNodes& gltf) {
  if (index.get<std::size_t>() >= gltf.nodes.size()) throw InputError("it refers to a node that it does not have");
  return index;
}

void ReadHierarchy(const Json& nodes, GltfNodes& gltf) {
  if (nodes.size() > kMostNodes) throw InputError(fmt::format("it has more than {} nodes", kMostNodes));
  gltf.nodes.resize(nodes.size());
  std::vector<Eigen::Affine3d> parent_from_node;
  for (int index = 0; index < std::ssize(nodes); ++index) {
    const Json& node = nodes.at(index);
    gltf.nodes[index].name = node.value("name", "");
    parent_from_node.push_back(ParentFromNode(node));
    if (!node.contains("children")) continue;
    for (const Json& child : node["children"]) gltf.nodes[CheckedNode(child, gltf)].parent = index;
  }
  for (int index = 0; index < std::ssize(nodes); ++index) {
    Eigen::Affine3d& place = gltf.nodes[index].scene_from_node = Eigen::Affine3d::Identity();
    for (int above = index, depth = 0; above >= 0; above = gltf.nodes[above].parent, ++depth) {
      if (depth > kDeepestNode) throw InputError(fmt::format("its nodes are nested more than {} deep", kDeepestNode));
      place = parent_from_node[above] * place;
    }
  }
}

void ReadVrmBones(const Json& bones, GltfNodes& gltf) {
  for (const auto& item : bones.items()) {
    std::string name = gltf.vrm_version == 1 ? item.key() : item.value().at("bone").get<std::string>();
    if (name.empty() || item.value().value("node", -1) < 0) continue;
    name[0] = static_cast<char>(std::toupper(static_cast<unsigned char>(name[0])));
    // VRM 1.0 names the thumb's bones as anatomy does, which is one further out than Unity.
    if (gltf.vrm_version == 1 && name.ends_with("ThumbProximal"))
      name.replace(name.rfind('P'), name.size(), "Intermediate");
    if (name.ends_with("ThumbMetacarpal")) name.replace(name.rfind('M'), name.size(), "Proximal");
    gltf.vrm_bones[name] = static_cast<int>(CheckedNode(item.value()["node"], gltf));
  }
}

}  // namespace

Eigen::Vector3d GltfNodes::PlaceOfBone(int node) const {
  const Eigen::Vector3d place = nodes[node].scene_from_node.translation();
  return vrm_version == 0 ? Eigen::Vector3d(-place.x(), place.y(), -place.z()) : place;
}

GltfNodes ReadGltfNodes(const std::filesystem::path& path) try {
  const std::optional<std::string> start = ReadSmallFile(path, kGlbHeaderBytes + kLargestGltfJson);
  if (!start) throw InputError(fmt::format("it cannot be read ({})", std::strerror(errno)));
  const Json json = ParseGltf(*start);
  GltfNodes gltf;
  if (json.contains("nodes")) ReadHierarchy(json["nodes"], gltf);
  for (std::size_t skin = 0; json.contains("skins") && skin < json["skins"].size(); ++skin) {
    for (const Json& joint : json["skins"].at(skin).at("joints")) gltf.nodes[CheckedNode(joint, gltf)].is_joint = true;
  }
  for (const int version : {1, 0}) {
    const Json::json_pointer bones(
        fmt::format("/extensions/{}/humanoid/humanBones", version == 1 ? "VRMC_vrm" : "VRM"));
    if (gltf.vrm_version || !json.contains(bones)) continue;
    gltf.vrm_version = version;
    ReadVrmBones(json[bones], gltf);
  }
  return gltf;
} catch (const Json::exception&) {
  throw InputError("its JSON is damaged");
}

}  // namespace driftless
