#include "formats/fbx/inheritance.h"

#include <cmath>

namespace driftless {

ScaleInheritor::ScaleInheritor(std::span<const SceneNode> nodes, std::span<const ModelTransform> transforms,
                               std::span<const std::vector<Eigen::Vector3f>> scales)
    : states_(nodes.size()) {
  constexpr float kRounding = 1e-5F;
  std::vector<bool> is_scaled(nodes.size()), is_uneven(nodes.size()), is_involved(nodes.size());
  involved_ = ParentsFirst(nodes);
  for (const int node : involved_) {
    for (const Eigen::Vector3f& scale : scales[node]) {
      if ((scale.array() - 1).abs().maxCoeff() > kRounding) is_scaled[node] = true;
      if (scale.maxCoeff() - scale.minCoeff() > kRounding * std::abs(scale.x())) is_uneven[node] = true;
    }
    State& state = states_[node];
    state.parent = nodes[node].parent;
    state.inheritance = transforms[node].inheritance;
    if (state.parent < 0) continue;
    if (is_uneven[state.parent]) is_uneven[node] = true;
    state.changes = (state.inheritance == ScaleInheritance::kCompensated && is_scaled[state.parent]) ||
                    (is_uneven[state.parent] &&
                     (state.inheritance != ScaleInheritance::kAlongParentsAxes || states_[state.parent].changes));
    is_involved[node] = state.changes;
  }
  for (std::size_t place = involved_.size(); place-- > 0;) {
    const int node = involved_[place];
    if (is_involved[node] && nodes[node].parent >= 0) is_involved[nodes[node].parent] = true;
  }
  std::erase_if(involved_, [&](int node) { return !is_involved[node]; });
}

void ScaleInheritor::Apply(std::span<NodePose> poses) {
  for (const int node : involved_) {
    State& state = states_[node];
    NodePose& pose = poses[node];
    state.own_scale = pose.scale;
    state.turn = pose.rotation.toRotationMatrix();
    state.in_fbx = state.in_scene = pose.Matrix();
    if (state.parent < 0) continue;

    const State& parent = states_[state.parent];
    state.turn = parent.turn * state.turn;
    state.in_fbx = parent.in_fbx * state.in_fbx;
    if (state.inheritance != ScaleInheritance::kAlongParentsAxes) {
      const Eigen::Matrix3d inherited = parent.turn.transpose() * parent.in_fbx.linear();
      Eigen::Vector3d scale = pose.scale;
      if (state.inheritance == ScaleInheritance::kCompensated && parent.own_scale.prod() != 0)
        scale.array() /= parent.own_scale.array();
      state.in_fbx.linear() = state.turn * inherited * scale.asDiagonal();
    }
    if (state.changes) {
      // Under a parent that is flattened, any pose will do.
      const Eigen::Affine3d parent_from_node = parent.in_scene.inverse() * state.in_fbx;
      if (parent_from_node.matrix().allFinite()) pose = NodePose::Of(parent_from_node);
    }
    state.in_scene = parent.in_scene * pose.Matrix();
  }
}

}  // namespace driftless
