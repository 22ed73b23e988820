#pragma once

#include <vector>

#include "motion/humanoid.h"

namespace driftless {

// A person in one pose, to take measurements from. The skeleton must outlive it, and have every required role.
class Figure {
 public:
  Figure(const Skeleton& skeleton, const Humanoid& humanoid, const Pose& pose);

  const Eigen::Vector3d& operator[](Role role) const { return world_from_joint_[humanoid_[role]].translation; }

  // Thigh and shin, as the mean of both sides.
  double LegLength() const;
  // The unit vector from between the ankles to the head.
  Eigen::Vector3d LongAxis() const;
  // The least cosine between `up` and the trunk, the thighs and the shins: 1 at attention.
  double Straightness(const Eigen::Vector3d& up) const;
  // With the trunk and legs near `up`, and not on the tips of the toes.
  bool Stands(const Eigen::Vector3d& up) const;
  // Whether the left limbs mirror the right ones.
  bool IsSymmetric() const;
  // Sole to crown with the legs straight, for a figure that is upright along +Y.
  double Height() const;
  // The Y of the soles, as the mean of both.
  double SoleLevel() const;

 private:
  Eigen::Vector3d Between(Role left, Role right) const { return ((*this)[left] + (*this)[right]) / 2; }
  double AnkleHeight(Role foot) const;
  double CrownAboveHead(double head_height) const;

  const Skeleton& skeleton_;
  Humanoid humanoid_;
  std::vector<Rigid3d> world_from_joint_;
};

}  // namespace driftless
