#pragma once

#include <array>
#include <utility>
#include <vector>

#include "formats/scene/animation.h"
#include "formats/scene/scene.h"

namespace driftless {

// A scene's nodes as FBX needs them. Each is a joint, a mesh or a camera, but no two of those; no plain node lies
// within a skeleton; names differ; and the scene's own notes and its time code are on nodes.
struct ArrangedNodes {
  std::vector<SceneNode> nodes;  // The scene's, then the children that took over meshes and lenses.
  std::vector<int> mesh_nodes;   // For each of the scene's, the one that now has its mesh.
  int root_joint = -1;           // Of the skeleton that moves. In a scene with no joint, any root.
};

// The first `kept_count` nodes are an original's, and only gain notes.
ArrangedNodes ArrangeNodes(const SceneGraph& scene, const Animation& animation, int kept_count);

// Its hour, minute, second and frame, under the names by which Unreal looks for them on the root bone.
std::array<std::pair<const char*, int>, 4> TimeCodeAttributes(const TimeCode& code);

}  // namespace driftless
