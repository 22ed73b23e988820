#pragma once

#include <array>
#include <vector>

#include "cuda/contract/types.h"
#include "motion/suit_recording.h"
#include "tracking/body/parts.h"

namespace driftless {

// What of the actor a mask shows.
enum class Coverage { kWholeBody, kSuitOnly };

struct Sphere {
  Eigen::Vector3d centre;
  double radius = 0;
  Part part = kPelvis;
};

// The body in one pose. The body frame has the suit's axes, and its origin at the centre of mass.
struct PosedBody {
  Pose parent_from_joint;
  std::vector<Rigid3d> suit_from_joint;
  Eigen::Vector3d centre_in_suit;
  std::vector<Rigid3d> body_from_rest;  // For each bone of the mesh.
  std::array<Eigen::Vector3d, kPartCount> part_centres;
  std::vector<Sphere> spheres;  // A rough stand-in for the mesh, where only its extent matters.

  // How far the lowest point is below the centre of mass.
  double Drop() const;
};

// Where the body frame is on the stage.
struct Placement {
  Eigen::Vector3d centre = Eigen::Vector3d::Zero();
  double heading_rad = 0;  // Turns the suit's axes into the stage's.

  Rigid3d StageFromBody() const { return {HeadingRotation(heading_rad), centre}; }
};

// An SQM mesh skinned to a suit's skeleton.
class Body {
 public:
  explicit Body(const SuitRecording& suit, Coverage coverage = Coverage::kWholeBody);

  const SkinnedMesh& mesh() const { return mesh_; }
  bool Shows(Part part) const { return coverage_ == Coverage::kWholeBody || !kPartFacts[part].bare; }

  // Derives the rest of `posed` from its `parent_from_joint`. Allocates nothing once `posed` has been used.
  void Apply(PosedBody& posed) const;

 private:
  struct Bone {
    int joint;
    Rigid3d joint_from_rest;
  };
  struct SkinnedSphere {
    Sphere at_rest;
    int bone;
  };

  int BoneFor(int joint, const std::vector<Rigid3d>& rest_from_joint);

  Skeleton skeleton_;
  Coverage coverage_;
  std::vector<Bone> bones_;
  std::vector<SkinnedSphere> spheres_;
  SkinnedMesh mesh_;
};

}  // namespace driftless
