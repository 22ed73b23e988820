#include <fmt/core.h>

#include <cctype>
#include <cerrno>
#include <cstring>
#include <nlohmann/json.hpp>

#include "drivers/suits/bytes.h"
#include "drivers/suits/vmc.h"
#include "motion/line_reader.h"
#include "motion/small_file.h"

namespace driftless::vmc {
namespace {

using Json = nlohmann::json;

constexpr std::size_t kGlbHeaderBytes = 20;
constexpr std::size_t kLargestGlbJson = 16 << 20;

// A binary glTF file begins with its JSON. The meshes and textures after it are not needed.
Json ParseGlb(std::string_view start) {
  if (start.size() < kGlbHeaderBytes || !start.starts_with("glTF")) throw InputError("it is not a binary glTF file");
  const auto length = LittleEndianReader(start.substr(12)).Read<std::uint32_t>();
  if (length > kLargestGlbJson) throw InputError(fmt::format("its JSON is larger than {} MiB", kLargestGlbJson >> 20));
  return Json::parse(start.substr(kGlbHeaderBytes, length));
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

// The node of each bone of the layout that the avatar has.
std::map<int, std::size_t> FindNodes(const Json& bones, bool is_version_1) {
  std::map<int, std::size_t> nodes;
  for (const auto& item : bones.items()) {
    std::string name = is_version_1 ? item.key() : item.value().at("bone").get<std::string>();
    if (!name.empty()) name[0] = static_cast<char>(std::toupper(static_cast<unsigned char>(name[0])));
    int bone = FindBone(name);
    // VRM 1.0 names the thumb's bones as anatomy does, which is one further out than Unity.
    if (is_version_1 && bone >= 0 && name.ends_with("ThumbProximal")) ++bone;
    if (name.ends_with("ThumbMetacarpal")) bone = FindBone(name.substr(0, name.rfind('M')) + "Proximal");
    if (bone >= 0 && item.value().value("node", -1) >= 0) nodes[bone] = item.value()["node"].get<std::size_t>();
  }
  return nodes;
}

Avatar PlaceBones(const Json& gltf) {
  constexpr int kDeepestNode = 256;
  const Json::json_pointer version_0("/extensions/VRM/humanoid/humanBones");
  const Json::json_pointer version_1("/extensions/VRMC_vrm/humanoid/humanBones");
  const bool is_version_1 = gltf.contains(version_1);
  if (!is_version_1 && !gltf.contains(version_0)) throw InputError("it has no VRM humanoid");
  const Json& nodes = gltf.at("nodes");
  std::map<std::size_t, std::size_t> parents;
  for (std::size_t node = 0; node < nodes.size(); ++node) {
    for (const std::size_t child : nodes.at(node).value("children", std::vector<std::size_t>())) parents[child] = node;
  }
  Avatar avatar(kBoneCount);
  for (auto [bone, node] : FindNodes(gltf[is_version_1 ? version_1 : version_0], is_version_1)) {
    Eigen::Vector3d place = ParentFromNode(nodes.at(node)).translation();
    for (int depth = 0; parents.contains(node); ++depth) {
      if (depth == kDeepestNode) throw InputError(fmt::format("its nodes are nested more than {} deep", kDeepestNode));
      node = parents[node];
      place = ParentFromNode(nodes.at(node)) * place;
    }
    avatar[bone] = is_version_1 ? place : Eigen::Vector3d(-place.x(), place.y(), -place.z());  // 0.x faces -Z.
  }
  return avatar;
}

void CheckAvatar(const Avatar& avatar) {
  using enum Role;
  constexpr double kLargestM = 100;
  constexpr double kShortestM = 0.001;
  for (int bone = 0; bone < kBoneCount; ++bone) {
    if (IsRequired(bone) && !avatar[bone])
      throw InputError(fmt::format("it has no {} bone", Layout().joints[bone].name));
    const bool is_near = !avatar[bone] || avatar[bone]->norm() <= kLargestM;
    if (!is_near) throw InputError(fmt::format("a bone is more than {} m from its origin", kLargestM));
  }
  const auto span = [&](Role from, Role to) -> Eigen::Vector3d {
    return *avatar[LayoutRoles()[to]] - *avatar[LayoutRoles()[from]];
  };
  if (span(kLeftFoot, kLeftUpperLeg).y() < kShortestM || span(kRightHand, kLeftHand).x() < kShortestM) {
    throw InputError("it does not stand and face as VRM prescribes");
  }
}

}  // namespace

Avatar ReadAvatar(const std::filesystem::path& path) {
  const auto refusal = [&](std::string_view cause) {
    return InputError(
        fmt::format("{}: {}; give the avatar's .vrm file, of version 0.x or 1.0.", Printable(path.string()), cause));
  };
  const std::optional<std::string> start = ReadSmallFile(path, kGlbHeaderBytes + kLargestGlbJson);
  if (!start) throw refusal(fmt::format("it cannot be read ({})", std::strerror(errno)));
  try {
    Avatar avatar = PlaceBones(ParseGlb(*start));
    CheckAvatar(avatar);
    return avatar;
  } catch (const InputError& error) {
    throw refusal(error.what());
  } catch (const Json::exception&) {
    throw refusal("its JSON is damaged");
  }
}

}  // namespace driftless::vmc
