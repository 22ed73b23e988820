#pragma once

#include <array>
#include <span>

#include "motion/suit_recording.h"

namespace driftless {

// Moves an ankle a little by turning the hip and the knee. The foot keeps its orientation in the world.
class LegIk {
 public:
  // An arm serves as a leg if its `hinge` is given: the axis about which it bends, in the standing pose.
  LegIk(const SuitRecording& suit, Role upper_leg, Role lower_leg, Role foot,
        const std::optional<Eigen::Vector3d>& hinge = std::nullopt);

  // Those whose rotation MoveAnkle() may change.
  std::array<int, 3> joints() const { return {hip_, knee_, ankle_}; }

  // `world_from_joint` is that of `pose` before the call. The ankle falls short of a shift near 12 cm, and where a
  // nearly straight knee would have to snap. A leg whose hip or ankle lacks a rotation channel stays as it is.
  void MoveAnkle(const Eigen::Vector3d& shift, std::span<const Rigid3d> world_from_joint, Pose& pose) const;

 private:
  int hip_, knee_, ankle_;
  bool can_turn_;
  // The knee bends about `hinge_`, an axis in the frame of `hinge_joint_`. Zero if its channels allow no bending.
  int hinge_joint_;
  Eigen::Vector3d hinge_;
};

// Left, then right.
std::array<LegIk, 2> BothLegs(const SuitRecording& suit);

}  // namespace driftless
