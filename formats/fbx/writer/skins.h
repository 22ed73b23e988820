#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "formats/fbx/writer/document.h"
#include "formats/fbx/writer/models.h"
#include "formats/scene/scene.h"

namespace driftless {

// Where all things stood when they were bound. A Skin says only how its joints stood to its mesh, but FBX has one such
// pose for the whole file, and importers make their skeleton of it.
class WrittenBinding {
 public:
  // Moves each skinned mesh's node to where it was bound.
  WrittenBinding(std::span<const SceneSkin> skins, std::vector<SceneNode>& nodes);

  void AddSkin(const Mesh& mesh, int skin, std::int64_t geometry, std::span<const WrittenModel> models,
               FbxDocument& document) const;
  void AddBindPose(std::span<const WrittenModel> models, FbxDocument& document) const;

 private:
  // The frame of the node that holds the joint's skeleton.
  Eigen::Affine3d FileFromArmature(int joint) const;
  void FollowParents(const std::vector<bool>& is_bound);
  Eigen::Affine3d PlaceMesh(const SceneSkin& skin, const Eigen::Affine3d& file_from_node) const;

  std::span<const SceneSkin> skins_;
  std::span<const SceneNode> nodes_;
  std::vector<Eigen::Affine3d> file_from_node_, file_from_mesh_;  // For each node, and for each skin.
};

}  // namespace driftless
