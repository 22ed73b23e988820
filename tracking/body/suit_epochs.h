#pragma once

#include <vector>

#include "motion/suit_recording.h"

namespace driftless {

// A run of frames between two calibrations of the suit.
struct SuitEpoch {
  int first_frame = 0;
  // Undoes the leap in heading and position at its start. What is left of the heading's error is small.
  Rigid3d steady_from_reported;
};

// A recalibration shows as most bones leaping at once, which no body does. Each is told from the poses up to it.
class EpochFinder {
 public:
  explicit EpochFinder(const Humanoid& humanoid) : humanoid_(humanoid) {}

  // Takes world poses, each `dt_s` after the one before. Returns whether this one begins an epoch.
  bool Add(const Pose& now, double dt_s);
  // Whether most bones would leap, if this were the next pose.
  bool Leaps(const Pose& now, double dt_s) const;
  // Takes a pose that cannot be compared with the one before.
  void ResumeAt(const Pose& now);

  const Rigid3d& steady_from_reported() const { return steady_from_reported_; }  // Of the newest epoch.

 private:
  using Steps = std::vector<Eigen::Quaterniond>;

  bool IsLeap(const Steps& steps, double dt_s) const;
  void UndoLeap(const Pose& now, double heading_rad);

  Humanoid humanoid_;
  Rigid3d steady_from_reported_;
  Pose before_;
  Steps none_, ordinary_;
  double ordinary_dt_s_ = 0;  // 0 until a step has been seen.
  double usual_rad_ = 0, held_s_ = 0, since_leap_s_ = 0;
  bool has_just_leapt_ = false;
};

// The first epoch begins with the first frame of motion. A leap that takes several frames gives an epoch for each.
std::vector<SuitEpoch> FindEpochs(const SuitRecording& suit);

}  // namespace driftless
