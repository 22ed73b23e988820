#pragma once

#include <Eigen/Geometry>
#include <array>

#include "formats/fbx/properties.h"
#include "formats/scene/scene.h"

namespace driftless {

// Those of three angles, the outermost turn's first.
using FbxAxes = std::array<int, 3>;
inline constexpr FbxAxes kUsualFbxAxes = {2, 1, 0};

// The angles are about X, Y and Z, whatever their order.
Eigen::Quaterniond RotationOfAngles(const Eigen::Vector3d& degrees, const FbxAxes& axes = kUsualFbxAxes);
Eigen::Vector3d AnglesOfRotation(const Eigen::Quaterniond& rotation, const Eigen::Vector3d& near_degrees,
                                 const FbxAxes& axes);

// What a Model's curves move: Lcl Translation, Lcl Rotation and Lcl Scaling.
struct LclValues {
  Eigen::Vector3d translation = Eigen::Vector3d::Zero();
  Eigen::Vector3d degrees = Eigen::Vector3d::Zero();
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
  FbxAxes axes = kUsualFbxAxes;
  // The rotation is before * angles * after, so `after` is the inverse of PostRotation.
  Eigen::Quaterniond before = Eigen::Quaterniond::Identity(), after = Eigen::Quaterniond::Identity();
  Eigen::Vector3d rotation_offset = Eigen::Vector3d::Zero(), rotation_pivot = Eigen::Vector3d::Zero();
  Eigen::Vector3d scaling_offset = Eigen::Vector3d::Zero(), scaling_pivot = Eigen::Vector3d::Zero();
  ScaleInheritance inheritance = ScaleInheritance::kAlongParentsAxes;
  Eigen::Affine3d node_from_geometry = Eigen::Affine3d::Identity();  // Its children do not inherit this.

  static ModelTransform Of(const FbxProperties& model);

  // With the Lcl scale. ScaleInheritor then accounts for `inheritance`.
  NodePose Pose(const LclValues& values) const;
  // The way back, with the angles that lie nearest to `near_degrees`.
  LclValues Values(const NodePose& pose, const Eigen::Vector3d& near_degrees) const;
};

}  // namespace driftless
