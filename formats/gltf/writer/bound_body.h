#pragma once

#include <array>
#include <vector>

#include "tracking/body/performance.h"

namespace driftless {

// The calibrated body as animation formats want it: standing on the floor at the origin, and bound to joints.
struct BoundBody {
  struct Vertex {
    Eigen::Vector3d position;
    Eigen::Vector3d normal = Eigen::Vector3d::Zero();
    std::array<int, 2> joints{};     // They differ, unless the second has no weight.
    std::array<float, 2> weights{};  // The first is above 0.
  };

  std::vector<Vertex> vertices;
  std::vector<Triangle> triangles;
  // Its bones have the body's scale but not their own corrections, so their lengths differ a little from a clip's.
  std::vector<Rigid3d> stage_from_joint;

  Rigid3d ParentFromJoint(const Skeleton& skeleton, int joint) const;
};

BoundBody BindBody(const Performance& performance);

}  // namespace driftless
