#pragma once

#include "formats/scene/animation.h"
#include "formats/scene/scene.h"
#include "motion/clip.h"

namespace driftless {

// How a scene's nodes follow a skeleton's joints, which are rigid, in metres, and may have other axes. Nodes that have
// no bond keep their rest.
struct Binding {
  struct Bond {
    int node = 0, joint = 0;
    Eigen::Affine3d joint_from_node;
  };

  Eigen::Affine3d world_from_file = Eigen::Affine3d::Identity();
  // One for each joint, in their order. Further ones follow if the file has a copy of the skeleton for each mesh.
  std::vector<Bond> bonds;
};

// Every bound node gets a rotation for each frame, and translations unless they stay at its rest.
Animation AnimateNodes(const Clip& clip, const Binding& binding, const SceneGraph& scene);

// The way back. Joints that slide get position channels.
Clip FollowNodes(const Animation& animation, const SceneGraph& scene, const Binding& binding, Skeleton skeleton);

// For a skeleton that has been given a new first joint. That drives the node above the old one's if it is called
// "root", as an armature for Unreal is, and else a new node between the two.
void BindRoot(std::string name, Binding& binding, SceneGraph& scene);

}  // namespace driftless
