#pragma once

#include <Eigen/Geometry>
#include <array>

#include "formats/fbx/properties.h"
#include "formats/scene/scene.h"

namespace driftless {

// What a Model's curves move: Lcl Translation, Lcl Rotation and Lcl Scaling.
struct LclValues {
  Eigen::Vector3d translation = Eigen::Vector3d::Zero();
  Eigen::Vector3d degrees = Eigen::Vector3d::Zero();  // About X, Y and Z, whatever their order.
  Eigen::Vector3d scale = Eigen::Vector3d::Ones();
};

// InheritType. The first two differ only under a scale that is uneven.
enum class ScaleInheritance {
  kAlongOwnAxes,
  kAlongParentsAxes,
  kCompensated,  // The parent's own scale moves the node, but does not scale it, as with Maya's joints.
};

// How a Model's Lcl values place it in its parent's frame. From the outermost: the translation, the rotation's offset,
// the three rotations about their pivot, the scaling's offset, and the scale about its pivot.
struct ModelTransform {
  LclValues rest;
  std::array<int, 3> axes = {2, 1, 0};  // Of its angles, the outermost first.
  // The rotation is before * angles * after, so `after` is the inverse of PostRotation.
  Eigen::Quaterniond before = Eigen::Quaterniond::Identity(), after = Eigen::Quaterniond::Identity();
  Eigen::Vector3d rotation_offset = Eigen::Vector3d::Zero(), rotation_pivot = Eigen::Vector3d::Zero();
  Eigen::Vector3d scaling_offset = Eigen::Vector3d::Zero(), scaling_pivot = Eigen::Vector3d::Zero();
  ScaleInheritance inheritance = ScaleInheritance::kAlongParentsAxes;
  Eigen::Affine3d node_from_geometry = Eigen::Affine3d::Identity();  // Its children do not inherit this.

  static ModelTransform Of(const FbxProperties& model);

  // `parent_scale` is the parent's Lcl Scaling, which matters only to a node that compensates for it.
  NodePose Pose(const LclValues& values, const Eigen::Vector3d& parent_scale = Eigen::Vector3d::Ones()) const;
  // The way back, with the angles that lie nearest to `near_degrees`.
  LclValues Values(const NodePose& pose, const Eigen::Vector3d& near_degrees,
                   const Eigen::Vector3d& parent_scale = Eigen::Vector3d::Ones()) const;
};

}  // namespace driftless
