#include "formats/fbx/model_transform.h"

#include <algorithm>

#include "motion/euler.h"

namespace driftless {
namespace {

// By RotationOrder, whose names (XYZ, XZY, YZX, YXZ, ZXY, ZYX) begin with the innermost turn.
constexpr std::array<FbxAxes, 6> kAxesOfOrders = {{{2, 1, 0}, {1, 2, 0}, {0, 2, 1}, {2, 0, 1}, {1, 0, 2}, {0, 1, 2}}};

EulerAngles AnglesAbout(const Eigen::Vector3d& degrees, const FbxAxes& axes) {
  return {3, axes, {degrees[axes[0]], degrees[axes[1]], degrees[axes[2]]}};
}

// What the pivots and their offsets add to the translation.
Eigen::Vector3d PivotShift(const ModelTransform& model, const Eigen::Quaterniond& rotation,
                           const Eigen::Vector3d& scale) {
  const Eigen::Vector3d scaled = model.scaling_offset + model.scaling_pivot - scale.cwiseProduct(model.scaling_pivot);
  return model.rotation_offset + model.rotation_pivot + rotation * (scaled - model.rotation_pivot);
}

}  // namespace

Eigen::Quaterniond RotationOfAngles(const Eigen::Vector3d& degrees, const FbxAxes& axes) {
  return ToRotation(AnglesAbout(degrees, axes));
}

Eigen::Vector3d AnglesOfRotation(const Eigen::Quaterniond& rotation, const Eigen::Vector3d& near_degrees,
                                 const FbxAxes& axes) {
  const EulerAngles angles = ToEulerAngles(rotation, AnglesAbout(near_degrees, axes));
  Eigen::Vector3d degrees;
  for (int turn = 0; turn < 3; ++turn) degrees[axes[turn]] = angles.degrees[turn];
  return degrees;
}

ModelTransform ModelTransform::Of(const FbxProperties& model) {
  ModelTransform transform{
      .rest = {model.Vector("Lcl Translation"), model.Vector("Lcl Rotation"),
               model.Vector("Lcl Scaling", Eigen::Vector3d::Ones())},
      .rotation_offset = model.Vector("RotationOffset"),
      .rotation_pivot = model.Vector("RotationPivot"),
      .scaling_offset = model.Vector("ScalingOffset"),
      .scaling_pivot = model.Vector("ScalingPivot"),
      .inheritance = static_cast<ScaleInheritance>(std::clamp<std::int64_t>(model.Integer("InheritType", 0), 0, 2))};
  if (model.Integer("RotationActive", 0) != 0 && model.Integer("RotationSpaceForLimitOnly", 0) == 0) {
    const std::int64_t order = model.Integer("RotationOrder", 0);
    if (order >= 0 && order < std::ssize(kAxesOfOrders)) transform.axes = kAxesOfOrders[order];
    transform.before = RotationOfAngles(model.Vector("PreRotation"));
    transform.after = RotationOfAngles(model.Vector("PostRotation")).conjugate();
  }
  transform.node_from_geometry =
      NodePose{model.Vector("GeometricTranslation"), RotationOfAngles(model.Vector("GeometricRotation")),
               model.Vector("GeometricScaling", Eigen::Vector3d::Ones())}
          .Matrix();
  return transform;
}

NodePose ModelTransform::Pose(const LclValues& values) const {
  const Eigen::Quaterniond rotation = before * RotationOfAngles(values.degrees, axes) * after;
  return {values.translation + PivotShift(*this, rotation, values.scale), rotation, values.scale};
}

LclValues ModelTransform::Values(const NodePose& pose, const Eigen::Vector3d& near_degrees) const {
  LclValues values{.scale = pose.scale};
  values.translation = pose.translation - PivotShift(*this, pose.rotation, values.scale);
  values.degrees = AnglesOfRotation(before.conjugate() * pose.rotation * after.conjugate(), near_degrees, axes);
  return values;
}

}  // namespace driftless
