#include "formats/fbx/writer/arranged_nodes.h"

#include <algorithm>
#include <map>
#include <ranges>
#include <span>

#include "formats/fbx/writer/unique_names.h"

namespace driftless {
namespace {

// Importers make one armature of joints that hang together under one node, and let a skin use only one armature.
std::vector<bool> NodesOfSkeletons(const SceneGraph& scene) {
  const std::vector<SceneNode>& nodes = scene.nodes;
  std::vector<bool> is_joint(nodes.size()), is_below(nodes.size()), is_above(nodes.size());
  for (std::size_t node = 0; node < nodes.size(); ++node) is_joint[node] = nodes[node].is_joint;
  for (const SceneSkin& skin : scene.skins) {
    std::map<int, std::size_t> joints_below;
    for (const int joint : skin.joints) {
      is_joint[joint] = true;
      for (int above = nodes[joint].parent; above >= 0; above = nodes[above].parent) ++joints_below[above];
    }
    for (const auto& [node, count] : joints_below) {
      if (count < skin.joints.size()) is_joint[node] = true;
    }
  }
  const std::vector<int> order = ParentsFirst(nodes);
  for (const int node : order | std::views::reverse) {
    if (nodes[node].parent >= 0 && (is_joint[node] || is_above[node])) is_above[nodes[node].parent] = true;
  }
  for (const int node : order) {
    const int parent = nodes[node].parent;
    is_below[node] = parent >= 0 && (is_joint[parent] || is_below[parent]);
    if (is_below[node] && is_above[node]) is_joint[node] = true;
  }
  return is_joint;
}

bool HasTriangles(const SceneGraph& scene, int mesh) {
  return mesh >= 0 && mesh < std::ssize(scene.meshes) &&
         std::ranges::any_of(scene.meshes[mesh].surfaces, [](const Surface& part) { return !part.corners.empty(); });
}

// A camera is turned and a skinned mesh is put where it was bound, so neither may have children.
void SeparateRoles(int kept_count, ArrangedNodes& arranged) {
  std::vector<SceneNode>& nodes = arranged.nodes;
  std::vector<bool> has_children(nodes.size());
  for (const SceneNode& node : nodes) {
    if (node.parent >= 0) has_children[node.parent] = true;
  }
  for (int index = 0; index < std::ssize(has_children); ++index) {
    arranged.mesh_nodes.push_back(index);
    if (index < kept_count) continue;
    const SceneNode node = nodes[index];
    if (node.lens >= 0 && (node.is_joint || node.mesh >= 0 || has_children[index])) {
      nodes[index].lens = -1;
      nodes.push_back({.name = node.name + "_camera", .parent = index, .lens = node.lens});
    }
    if (node.mesh >= 0 && (node.is_joint || (node.skin >= 0 && (has_children[index] || node.lens >= 0)))) {
      nodes[index].mesh = nodes[index].skin = -1;
      arranged.mesh_nodes[index] = static_cast<int>(nodes.size());
      nodes.push_back({.name = node.name + "_mesh", .parent = index, .mesh = node.mesh, .skin = node.skin});
    }
  }
}

// Animations are matched to characters by their joints' names, so joints choose first.
void MakeNamesDiffer(int kept_count, std::vector<SceneNode>& nodes) {
  UniqueNames names;
  for (int node = 0; node < kept_count; ++node) names.Reserve(nodes[node].name);
  std::vector<SceneNode*> unnamed;
  for (const bool is_joint : {true, false}) {
    for (SceneNode& node : std::span(nodes).subspan(kept_count)) {
      std::ranges::replace(node.name, '\0', '?');
      if (node.is_joint == is_joint && (node.name.empty() || !names.Reserve(node.name))) unnamed.push_back(&node);
    }
  }
  for (SceneNode* node : unnamed) node->name = names.Take(node->name.empty() ? "Node" : node->name);
}

int RootJointOf(const std::vector<SceneNode>& nodes, const Animation& animation) {
  const auto moving =
      std::ranges::find_if(animation.nodes, [&](const NodeTrack& track) { return nodes[track.node].is_joint; });
  const auto any = std::ranges::find_if(nodes, &SceneNode::is_joint);
  if (any == nodes.end()) return ParentsFirst(nodes).front();
  int root = moving == animation.nodes.end() ? static_cast<int>(any - nodes.begin()) : moving->node;
  while (nodes[root].parent >= 0 && nodes[nodes[root].parent].is_joint) root = nodes[root].parent;
  return root;
}

// Blender shows the properties of the node that holds a skeleton, but not those of the file.
void PlaceSceneNotes(const SceneGraph& scene, const Animation& animation, ArrangedNodes& arranged) {
  SceneNode& root = arranged.nodes[arranged.root_joint];
  SceneNode& holder = root.parent < 0 ? root : arranged.nodes[root.parent];
  holder.notes.insert(holder.notes.end(), scene.notes.begin(), scene.notes.end());
  if (!animation.time_code) return;
  holder.notes.push_back({"time_code", TimeCodeText(*animation.time_code)});
  for (const auto& [name, value] : TimeCodeAttributes(*animation.time_code)) root.notes.push_back({name, value});
  root.notes.push_back({"TCRate", animation.time_code->frame_rate});
}

}  // namespace

ArrangedNodes ArrangeNodes(const SceneGraph& scene, const Animation& animation, int kept_count) {
  ArrangedNodes arranged{.nodes = scene.nodes};
  if (scene.nodes.empty()) return arranged;
  const std::vector<bool> is_joint = NodesOfSkeletons(scene);
  for (int index = kept_count; index < std::ssize(scene.nodes); ++index) {
    SceneNode& node = arranged.nodes[index];
    node.is_joint = is_joint[index];
    if (kept_count > 0 || !HasTriangles(scene, node.mesh)) node.mesh = node.skin = -1;
  }
  SeparateRoles(kept_count, arranged);
  MakeNamesDiffer(kept_count, arranged.nodes);
  arranged.root_joint = RootJointOf(arranged.nodes, animation);
  PlaceSceneNotes(scene, animation, arranged);
  return arranged;
}

std::array<std::pair<const char*, int>, 4> TimeCodeAttributes(const TimeCode& code) {
  return {{{"TCHour", code.hours}, {"TCMinute", code.minutes}, {"TCSecond", code.seconds}, {"TCFrame", code.frames}}};
}

}  // namespace driftless
