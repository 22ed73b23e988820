#pragma once

#include <cstdint>
#include <set>
#include <span>
#include <vector>

#include "formats/fbx/fbx_file.h"
#include "formats/fbx/model_transform.h"
#include "formats/fbx/writer/document.h"

namespace driftless {

// What a node has become.
struct WrittenModel {
  std::int64_t id = 0;  // 0 if it was left out.
  ModelTransform transform;
  // Lcl Scaling over the node's scale, which differ if the Model does not simply inherit its parent's.
  Eigen::Vector3d scale_ratio = Eigen::Vector3d::Ones();
  bool is_camera = false;
  std::vector<std::int64_t> channel_ids;  // For each morph target of its mesh.

  // Those that give the node this pose.
  LclValues Values(NodePose pose, const Eigen::Vector3d& near_degrees) const;
};

// Adds a Model for each of the arranged nodes: the original's own, brought up to date, or else a new one. Those whose
// ids are `dropped` are left out, and in a scene with no meshes a mesh's Model becomes a Null.
std::vector<WrittenModel> AddModels(const SceneGraph& scene, std::span<const SceneNode> nodes, const FbxFile& original,
                                    const std::set<std::int64_t>& dropped, FbxDocument& document);

}  // namespace driftless
