#pragma once

#include <span>
#include <vector>

#include "formats/fbx/model_transform.h"

namespace driftless {

// In a SceneGraph every node inherits its parent's whole transform, whereas FBX has three ways to inherit a scale.
// This gives the poses that put each node where FBX has it. Only a shear is lost, which an uneven scale can bring.
class ScaleInheritor {
 public:
  // `scales` holds, for each node, the Lcl scales that it ever has.
  ScaleInheritor(std::span<const SceneNode> nodes, std::span<const ModelTransform> transforms,
                 std::span<const std::vector<Eigen::Vector3f>> scales);

  // The nodes whose poses Apply() reads, parents first. There are none in most files.
  const std::vector<int>& involved() const { return involved_; }
  bool Changes(int node) const { return states_[node].changes; }

  // From each node's own pose, with its Lcl scale, to the SceneGraph's.
  void Apply(std::span<NodePose> poses);

 private:
  struct State {
    int parent = -1;
    ScaleInheritance inheritance = ScaleInheritance::kAlongParentsAxes;
    bool changes = false;
    Eigen::Affine3d in_fbx, in_scene;  // From the node to the file.
    Eigen::Matrix3d turn;              // The same, with no scales.
    Eigen::Vector3d own_scale;
  };

  std::vector<State> states_;
  std::vector<int> involved_;
};

}  // namespace driftless
