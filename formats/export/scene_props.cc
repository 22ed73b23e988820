#include "formats/export/scene_props.h"

#include <algorithm>

#include "formats/import/prop_nodes.h"
#include "formats/solved/label.h"

namespace driftless {
namespace {

// A file that is edited has its node already.
int NodeForProp(std::string name, SceneGraph& scene) {
  while (true) {
    const auto same = std::ranges::find(scene.nodes, name, &SceneNode::name);
    if (same == scene.nodes.end()) break;
    if (IsPropNode(*same)) return static_cast<int>(same - scene.nodes.begin());
    name.insert(name.begin(), '_');
  }
  scene.nodes.push_back({.name = std::move(name)});
  return static_cast<int>(scene.nodes.size()) - 1;
}

}  // namespace

void AddPropNodes(const EditedMotion& motion, const Eigen::Affine3d& file_from_world, SceneGraph& scene,
                  Animation& animation) {
  if (motion.props.empty()) return;
  const Clip clip = WithPropJoints(motion.body, motion.props);
  const std::vector<Joint>& joints = clip.skeleton().joints;
  for (auto joint = static_cast<int>(joints.size() - motion.props.size()); joint < std::ssize(joints); ++joint) {
    NodeTrack& track = animation.nodes.emplace_back(NodeTrack{NodeForProp(AsLabel(joints[joint].name), scene)});
    for (int frame = 0; frame < clip.frame_count(); ++frame) {
      const Rigid3d place = clip.GetJoint(frame, 0) * clip.GetJoint(frame, joint);
      AddKey(NodePose::Of(file_from_world * Eigen::Translation3d(place.translation) * place.rotation), track);
    }
    scene.nodes[track.node].rest = {track.translations[0].cast<double>(), track.rotations[0].cast<double>()};
  }
}

void AddKey(const NodePose& pose, NodeTrack& track) {
  Eigen::Quaternionf rotation = pose.rotation.cast<float>();
  if (!track.rotations.empty() && rotation.dot(track.rotations.back()) < 0) rotation.coeffs() *= -1;
  track.rotations.push_back(rotation);
  track.translations.emplace_back(pose.translation.cast<float>());
}

}  // namespace driftless
