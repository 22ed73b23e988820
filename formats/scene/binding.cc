#include "formats/scene/binding.h"

#include <algorithm>
#include <map>

#include "base/line_reader.h"
#include "motion/skeleton.h"

namespace driftless {
namespace {

constexpr double kSameSpotM = 1e-6;

// Without scale, but with any reflection.
Eigen::Matrix3d AxesOf(const Eigen::Affine3d& matrix) {
  const NodePose pose = NodePose::Of(matrix);
  return pose.rotation.matrix() * pose.scale.cwiseSign().asDiagonal();
}

// A node's pose in its parent, from those of its own joint and of the joint that carries the parent.
class NodeDriver {
 public:
  NodeDriver(const Binding::Bond& bond, const std::map<int, const Binding::Bond*>& bonds, const Binding& binding,
             const SceneGraph& scene)
      : bond_(bond) {
    Eigen::Affine3d carrier_from_parent = Eigen::Affine3d::Identity();
    int above = scene.nodes[bond.node].parent;
    for (; above >= 0 && !bonds.contains(above); above = scene.nodes[above].parent)
      carrier_from_parent = scene.nodes[above].rest.Matrix() * carrier_from_parent;
    if (above >= 0) carrier_ = bonds.at(above)->joint;
    carrier_from_parent =
        (above >= 0 ? bonds.at(above)->joint_from_node : binding.world_from_file) * carrier_from_parent;
    parent_from_carrier_ = carrier_from_parent.inverse();
    metres_ = std::cbrt(std::abs(carrier_from_parent.linear().determinant()));
    before_ = AxesOf(carrier_from_parent).transpose();
    after_ = AxesOf(bond.joint_from_node) * scene.nodes[bond.node].rest.scale.cwiseSign().asDiagonal();
  }

  double metres() const { return metres_; }  // Of the parent's unit.

  void AddKey(std::span<const Rigid3d> world, NodeTrack& track) const {
    const Rigid3d local = carrier_ < 0 ? world[bond_.joint] : world[carrier_].Inverse() * world[bond_.joint];
    Eigen::Quaternionf rotation = Eigen::Quaterniond(before_ * local.rotation * after_).normalized().cast<float>();
    if (!track.rotations.empty() && rotation.dot(track.rotations.back()) < 0) rotation.coeffs() *= -1;
    track.rotations.push_back(rotation);
    const Eigen::Vector3f place = (parent_from_carrier_ * (local * bond_.joint_from_node.translation())).cast<float>();
    // Most never move, and are not to take memory for each frame.
    std::vector<Eigen::Vector3f>& places = track.translations;
    if (places.size() == 1 && metres_ * (place - places[0]).norm() < kSameSpotM) return;
    if (places.size() == 1) places.resize(track.rotations.size() - 1, Eigen::Vector3f(places[0]));
    places.push_back(place);
  }

 private:
  const Binding::Bond& bond_;
  int carrier_ = -1;
  Eigen::Affine3d parent_from_carrier_;
  double metres_;
  Eigen::Matrix3d before_, after_;
};

// The joints' poses in the frames of an animation.
class JointFollower {
 public:
  JointFollower(const Animation& animation, const SceneGraph& scene, const Binding& binding, const Skeleton& skeleton)
      : scene_(scene),
        binding_(binding),
        skeleton_(skeleton),
        tracks_(scene.nodes.size()),
        world_from_node_(scene.nodes.size()) {
    for (const NodeTrack& track : animation.nodes) tracks_[track.node] = &track;
    std::vector<bool> matters(scene.nodes.size());
    for (std::size_t joint = 0; joint < skeleton.joints.size(); ++joint) {
      node_from_joint_.push_back(binding.bonds[joint].joint_from_node.inverse());
      for (int node = binding.bonds[joint].node; node >= 0; node = scene.nodes[node].parent) matters[node] = true;
    }
    std::ranges::copy_if(ParentsFirst(scene.nodes), std::back_inserter(order_),
                         [&](int node) { return matters[node]; });
  }

  void GetPose(int frame, Pose& pose) {
    for (const int node : order_) {
      const int parent = scene_.nodes[node].parent;
      world_from_node_[node] =
          (parent < 0 ? binding_.world_from_file : world_from_node_[parent]) * PoseAt(node, frame).Matrix();
    }
    pose.resize(skeleton_.joints.size());
    for (std::size_t joint = 0; joint < pose.size(); ++joint) {
      const NodePose world = NodePose::Of(world_from_node_[binding_.bonds[joint].node] * node_from_joint_[joint]);
      pose[joint] = {world.rotation, world.translation};
    }
    for (std::size_t joint = pose.size() - 1; joint > 0; --joint)
      pose[joint] = pose[skeleton_.joints[joint].parent].Inverse() * pose[joint];
  }

 private:
  NodePose PoseAt(int node, int frame) const {
    NodePose pose = scene_.nodes[node].rest;
    const NodeTrack* track = tracks_[node];
    if (track == nullptr) return pose;
    if (!track->translations.empty()) pose.translation = KeyAt(track->translations, frame).cast<double>();
    if (!track->rotations.empty()) pose.rotation = KeyAt(track->rotations, frame).cast<double>().normalized();
    if (!track->scales.empty()) pose.scale = KeyAt(track->scales, frame).cast<double>();
    return pose;
  }

  const SceneGraph& scene_;
  const Binding& binding_;
  const Skeleton& skeleton_;
  std::vector<const NodeTrack*> tracks_;
  std::vector<int> order_;
  std::vector<Eigen::Affine3d> world_from_node_, node_from_joint_;
};

}  // namespace

Animation AnimateNodes(const Clip& clip, const Binding& binding, const SceneGraph& scene) {
  Animation animation{.frame_time_s = clip.frame_time_s(), .frame_count = clip.frame_count()};
  std::map<int, const Binding::Bond*> bonds;
  for (const Binding::Bond& bond : binding.bonds) bonds[bond.node] = &bond;
  std::vector<NodeDriver> drivers;
  for (const Binding::Bond& bond : binding.bonds) {
    drivers.emplace_back(bond, bonds, binding, scene);
    animation.nodes.emplace_back(NodeTrack{bond.node}).rotations.reserve(clip.frame_count());
  }
  Pose pose, world(clip.skeleton().joints.size());
  for (int frame = 0; frame < clip.frame_count(); ++frame) {
    clip.GetPose(frame, pose);
    ComputeWorldPoses(clip.skeleton(), pose, world);
    for (std::size_t index = 0; index < drivers.size(); ++index) drivers[index].AddKey(world, animation.nodes[index]);
  }
  for (std::size_t index = 0; index < drivers.size(); ++index) {
    std::vector<Eigen::Vector3f>& places = animation.nodes[index].translations;
    const Eigen::Vector3d& rest = scene.nodes[animation.nodes[index].node].rest.translation;
    if (places.size() == 1 && drivers[index].metres() * (places[0].cast<double>() - rest).norm() < kSameSpotM)
      places.clear();
  }
  return animation;
}

Clip FollowNodes(const Animation& animation, const SceneGraph& scene, const Binding& binding, Skeleton skeleton) {
  constexpr double kSlideM = 1e-4;
  JointFollower follower(animation, scene, binding, skeleton);
  Pose pose;
  for (int frame = 0; frame < animation.frame_count; ++frame) {
    follower.GetPose(frame, pose);
    for (std::size_t joint = 0; joint < pose.size(); ++joint) {
      if ((pose[joint].translation - skeleton.joints[joint].offset).norm() > kSlideM)
        CompleteChannels(skeleton.joints[joint]);
    }
  }
  Clip clip = Clip::OfFrames(skeleton, animation.frame_time_s, animation.frame_count);
  for (int frame = 0; frame < animation.frame_count; ++frame) {
    follower.GetPose(frame, pose);
    clip.SetPose(frame, pose);
  }
  return clip;
}

void BindRoot(std::string name, Binding& binding, SceneGraph& scene) {
  const int top = binding.bonds.front().node, parent = scene.nodes[top].parent;
  Binding::Bond root{parent, 0, binding.world_from_file};
  if (parent >= 0) root.joint_from_node = root.joint_from_node * FileFromNodes(scene.nodes)[parent];
  if (parent < 0 || !EqualsIgnoringCase(scene.nodes[parent].name, "root")) {
    while (std::ranges::count(scene.nodes, name, &SceneNode::name) > 0) name += "_motion";
    scene.nodes[top].parent = root.node = static_cast<int>(scene.nodes.size());
    scene.nodes.push_back({.name = name, .parent = parent, .is_joint = true});
    root.joint_from_node.translation().setZero();
  }
  for (Binding::Bond& bond : binding.bonds) ++bond.joint;
  binding.bonds.insert(binding.bonds.begin(), root);
}

}  // namespace driftless
