#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "simulation/actor.h"
#include "simulation/footwork.h"

namespace driftless::simulation {

// stage_from_joint for each joint.
using StagePose = std::array<Rigid3d, kJointCount>;

// What the actor truly does: footwork turned into joint poses by leg IK, with gestures on top.
class Performance {
 public:
  Performance(const Actor& actor, SimulatedMotion motion, double duration_s, std::uint32_t seed);

  const Actor& actor() const { return actor_; }
  // For any time from zero to the duration.
  StagePose At(double time_s) const;

 private:
  // Each sets the rotations of its joints; positions follow at the end.
  void PlaceHips(double time_s, double stride_m, StagePose& pose) const;
  void PlaceFoot(const Side& side, double time_s, StagePose& pose) const;
  void BendLeg(const Side& side, StagePose& pose) const;
  void BendSpine(double time_s, double stride_m, StagePose& pose) const;
  void BendArm(const Side& side, double time_s, double stride_m, StagePose& pose) const;

  Actor actor_;
  Footwork footwork_;
  std::array<Curve<Eigen::Vector3d>, 2> arm_gestures_;  // Forward raise, sideways raise, elbow bend.
  Curve<Eigen::Vector3d> chest_turns_;                  // About X, Y and Z.
  Curve<Eigen::Vector3d> head_turns_;
};

}  // namespace driftless::simulation
