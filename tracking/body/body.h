#pragma once

#include <array>
#include <vector>

#include "motion/suit_recording.h"
#include "tracking/body/anatomy.h"
#include "tracking/body/branch_polyhedron.h"
#include "tracking/body/corrections.h"
#include "tracking/body/keypoints.h"

namespace driftless {

// What of the actor a mask shows.
enum class Coverage { kWholeBody, kSuitOnly };

inline Coverage CoverageOf(bool is_keyed) { return is_keyed ? Coverage::kSuitOnly : Coverage::kWholeBody; }

struct Sphere {
  Eigen::Vector3d centre;
  double radius = 0;
  Part part = kPelvis;
};

using Supports = std::array<Eigen::Vector3d, kSupportCount>;

// The body in one pose. The body frame has the suit's axes, and its origin at the centre of mass.
struct PosedBody {
  Pose parent_from_joint;
  std::vector<Rigid3d> suit_from_joint;
  Eigen::Vector3d centre_in_suit;
  std::vector<Rigid3d> body_from_rest;  // For each bone of the mesh.
  std::array<Eigen::Vector3d, kPartCount> part_centres;
  std::vector<Sphere> spheres;  // A rough stand-in for the mesh, where only its extent matters.
  Supports supports;
  KeyJoints key_joints;

  // How far the lowest point is below the centre of mass.
  double Drop() const;
};

// Where the body frame is on the stage.
struct Placement {
  // On the floor, and facing +Z if `leftwards` is +X.
  static Placement Under(const Eigen::Vector3d& point, const Eigen::Vector3d& leftwards) {
    return {{point.x(), 0, point.z()}, std::atan2(-leftwards.z(), leftwards.x())};
  }
  Eigen::Vector3d centre = Eigen::Vector3d::Zero();
  double heading_rad = 0;  // Turns the suit's axes into the stage's.

  Rigid3d StageFromBody() const { return {HeadingRotation(heading_rad), centre}; }
};

void AddOnStage(const PosedBody& posed, const Placement& placement, std::vector<Sphere>& spheres);

// How a vertex moves at rest, by the shape of its region and then by the girth.
struct VertexShape {
  Region region;
  Eigen::Matrix<double, 3, Corrections::kShapeSize + 1> by_shape;
};

struct BodyVertex {
  Eigen::Vector3d rest;
  std::array<int, 2> bones;
  double first_weight = 1;  // The second bone has the remainder.
  Part part;
  Eigen::Vector3d average;  // At rest, with no corrections.
  VertexShape shape;
};

// An SQM mesh skinned to a suit's skeleton.
class Body {
 public:
  static constexpr int kNoSensor = -1;

  explicit Body(const SuitRecording& suit, Coverage coverage = Coverage::kWholeBody);

  // The mesh is closed and manifold.
  const std::vector<BodyVertex>& vertices() const { return vertices_; }
  const std::vector<Triangle>& triangles() const { return triangles_; }
  const Skeleton& skeleton() const { return skeleton_; }
  bool Shows(Part part) const { return coverage_ == Coverage::kWholeBody || !kPartFacts[part].bare; }
  double mask_bias_px() const { return mask_bias_px_; }

  // The joints that move the mesh, each of which is taken to have a sensor. Parents come first, beginning with the
  // hips.
  const std::vector<int>& sensor_joints() const { return sensor_joints_; }
  // The sensor that turns a joint: its own, or an ancestor's.
  int SensorOf(int joint) const { return sensor_of_joint_[joint]; }
  int bone_count() const { return static_cast<int>(bones_.size()); }
  int JointOfBone(int bone) const { return bones_[bone].joint; }
  int BoneOfSphere(int sphere) const { return spheres_[sphere].bone; }
  double MassShareOfSphere(int sphere) const { return spheres_[sphere].mass_share; }
  Corrections NoCorrections() const { return Corrections(static_cast<int>(sensor_joints_.size())); }

  // Gives the mesh the shape and scale of `corrections`.
  void Reshape(const Corrections& corrections);
  // For each joint, the factor on its offset.
  std::vector<double> LengthFactors(const Corrections& corrections) const;
  // Applies the lengths and the sensors' errors to a pose as the suit reported it.
  void Correct(const Corrections& corrections, Pose& pose) const;
  // Derives the rest of `posed` from its `parent_from_joint`. Allocates nothing once `posed` has been used.
  void Apply(PosedBody& posed) const;
  void CorrectAndApply(const Corrections& corrections, PosedBody& posed) const {
    Correct(corrections, posed.parent_from_joint);
    Apply(posed);
  }
  // In the body frame.
  Eigen::Vector3d Skin(const PosedBody& posed, int vertex) const;
  // Sole to crown, standing, with these lengths and as reshaped.
  double HeightM(Corrections corrections) const;

 private:
  struct Bone {
    int joint;
    Rigid3d joint_from_rest;
  };
  struct SkinnedSphere {
    int node;
    int bone;
    Sphere average;
    Sphere shaped = average;
    double mass_share = 0;
  };

  int BoneFor(int joint, const std::vector<Rigid3d>& rest_from_joint);
  void AddSpheres(const std::vector<Rigid3d>& rest_from_joint);
  void FindSensors(int hips);
  double ExtentM(const Corrections& corrections) const;
  double LengthFactor(const Corrections& corrections, int joint) const;

  Skeleton skeleton_;
  Humanoid humanoid_;
  Pose standing_pose_;
  double height_over_extent_m_ = 0;  // Above 0 if the standing pose has bent or spread legs.
  Coverage coverage_;
  Anatomy anatomy_;
  std::vector<Bone> bones_;
  std::vector<SkinnedSphere> spheres_;
  std::array<std::pair<int, Eigen::Vector3d>, kSupportCount> supports_;  // The bone, and the point at rest.
  std::vector<int> sensor_joints_;
  std::vector<int> sensor_of_joint_;
  std::vector<BodyVertex> vertices_;
  std::vector<Triangle> triangles_;
  double scale_ = 1;
  double mask_bias_px_ = 0;
};

}  // namespace driftless
