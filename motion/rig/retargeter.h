#pragma once

#include "motion/feet/leg_ik.h"
#include "motion/rig/soles.h"

namespace driftless {

// Gives one rig's poses to a rig of other proportions. Bones point the same way, and travel is scaled by the legs. IK
// then puts the feet, and hands near the floor, on the source's scaled paths, so what rests there rests here. It has
// no memory, so it serves files and streams alike.
class Retargeter {
 public:
  Retargeter(SharedRig source, SharedRig target);

  const SharedRig& source() const { return source_; }
  const SharedRig& target() const { return target_; }

  // The floor is at Y = 0. A foot that `rests`, from 0 to 1, a little above it is put down. The result is valid until
  // the next call, and nothing is allocated.
  const Pose& Map(const Pose& pose, std::array<double, 2> rests = {});

 private:
  struct Limb {
    LegIk ik;
    Role end;
    Eigen::Vector3d goal = Eigen::Vector3d::Zero();
    double hold = 1;  // How far it goes there.
  };

  void CopyRotations(const Pose& pose);
  void FindGoals(std::array<double, 2> rests);
  void KeepAboveFloor(const Sole& sole, Limb& leg);
  void Level(int joint, double most_rad, const Sole& sole, double depth);
  Eigen::Vector3d Miss(const Limb& limb) const;
  void CarryHips();
  void Reach(std::span<const Limb> limbs);

  SharedRig source_, target_;
  std::vector<int> source_of_;
  std::vector<Eigen::Quaterniond> aims_;  // For each joint, what turns its bone at rest along the source's.
  double scale_;
  bool is_same_, keeps_above_floor_;
  std::array<Sole, 2> source_soles_, soles_;
  std::array<double, 2> bearing_{};  // The share of the body that each foot carries.
  std::array<Limb, 2> legs_, arms_;
  std::vector<Rigid3d> world_from_source_, world_;
  Pose pose_;
};

}  // namespace driftless
