// A Geometry's skin and blend shapes. These throw InputError with a clause.
#pragma once

#include <map>
#include <optional>
#include <vector>

#include "formats/fbx/surfaces.h"

namespace driftless {

// What is known of a file once its nodes are read.
struct FbxSkeleton {
  const FbxObjects& objects;
  std::map<const FbxRecord*, int> node_of_model;
  std::vector<Eigen::Affine3d> file_from_node;
};

// Gives the surfaces their influences. Points that no bone holds follow `mesh_node`, which then joins the skin.
std::optional<SceneSkin> ReadSkin(const FbxSkeleton& skeleton, const FbxRecord& geometry, int mesh_node,
                                  FbxSurfaces& surfaces, FbxBudget& budget);

// What the BindPose records tell, in the file's frame.
std::optional<SceneSkin> ReadBindPose(const FbxSkeleton& skeleton, FbxBudget& budget);

struct FbxMorphs {
  std::vector<Mesh::Morph> morphs;
  std::vector<std::int64_t> channel_ids;
};

// Gives the surfaces their offsets.
FbxMorphs ReadBlendShapes(const FbxObjects& objects, const FbxRecord& geometry,
                          const Eigen::Affine3d& node_from_geometry, FbxSurfaces& surfaces, FbxBudget& budget);

}  // namespace driftless
