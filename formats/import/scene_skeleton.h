#pragma once

#include <filesystem>
#include <map>
#include <optional>

#include "formats/scene/scene.h"
#include "motion/humanoid.h"

namespace driftless {

// Which of a scene's nodes are a person's bones.
struct SceneSkeleton {
  Skeleton skeleton;  // With no offsets yet.
  Humanoid humanoid = EmptyHumanoid();
  std::vector<int> nodes;  // For each joint.

  // From where the nodes are in the world.
  Pose PoseOf(const Eigen::Affine3d& world_from_file, std::span<const Eigen::Affine3d> file_from_node) const;
};

// Of the `named` nodes if there are any, as a VRM's, and else of the skins' joints with whatever joins them. Roles may
// be missing. Throws InputError with a clause, or with the joint map's sentence.
SceneSkeleton FindSkeleton(const SceneGraph& scene, const std::map<std::string, int>& named,
                           const std::optional<std::filesystem::path>& joint_map);

}  // namespace driftless
