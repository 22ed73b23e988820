#pragma once

#include <Eigen/Geometry>
#include <filesystem>
#include <map>
#include <optional>
#include <string>
#include <vector>

namespace driftless {

// The hierarchy of a glTF or VRM file at rest. Its meshes, textures and animations are not read.
struct GltfNodes {
  struct Node {
    std::string name;
    int parent = -1;
    bool is_joint = false;  // Of a skin.
    Eigen::Affine3d scene_from_node;
  };

  std::vector<Node> nodes;
  std::optional<int> vrm_version;  // 0 or 1.
  // The node of each of a VRM's humanoid bones, by Unity's name for it, as "LeftThumbProximal".
  std::map<std::string, int> vrm_bones;

  // In our axes: a VRM 0.x faces -Z.
  Eigen::Vector3d PlaceOfBone(int node) const;
};

// Binary or text. Throws InputError, with a clause such as "its JSON is damaged".
GltfNodes ReadGltfNodes(const std::filesystem::path& path);

}  // namespace driftless
