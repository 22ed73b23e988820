#pragma once

#include <optional>
#include <vector>

#include "motion/feet/footing.h"
#include "motion/feet/hand_hold.h"
#include "motion/feet/leg_ik.h"
#include "motion/pose_status.h"

namespace driftless {

enum class FootLocking { kOff, kOn };

// Finds contacts and locks feet one pose at a time, from the past alone. Allocates nothing once constructed.
class LiveFootLock {
 public:
  // Of `suit`, only the skeleton and the standing pose are read.
  LiveFootLock(const SuitRecording& suit, FootLocking locking);

  // `on_stage` is in metres, with the floor at Y = 0, and comes `step_s` after the pose before. If locking is on, its
  // hips, knees and ankles are turned. After a gap of over a quarter of a second, the past is forgotten.
  Contacts Apply(Pose& on_stage, double step_s);

 private:
  struct Side {
    std::optional<Velocities> velocities;
    double rest = 0;
    Creep creep;
    HandHold hand;
    Eigen::Vector3d shift = Eigen::Vector3d::Zero();  // Of the ankle.
    bool planted = false;
  };

  void Advance(const BothSides<LimbPoints>& positions, double step_s);

  Skeleton skeleton_;
  FootLocking locking_;
  LimbPointFinder finder_;
  BothSides<LegIk> legs_;
  std::vector<Rigid3d> stage_from_joint_;
  std::optional<BothSides<LimbPoints>> positions_;
  BothSides<Side> sides_;
};

}  // namespace driftless
