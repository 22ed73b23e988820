#pragma once

#include <functional>

#include "tracking/estimation/whole_take.h"
#include "tracking/pose_placer.h"

namespace driftless {

// A take with no pictures: a standing body is carried along a path, and the fixes are made up.
struct PathTake {
  using Path = std::function<Eigen::Vector3d(double)>;  // Of the soles, by the time in seconds.

  static constexpr double kHeading = 3.13;  // Noisy fixes fall on both sides of a half turn.
  static constexpr double kSuitRate = 100, kCameraRate = 30;

  PathTake(Path true_path, const Path& suit_path, double length_s = 6);

  // Adds the fixes of a camera that errs by 5 mm across its axis and 5 cm along it.
  PathTake& Film(double from_s = 0, double until_s = HUGE_VAL, int camera = 0);
  std::vector<SuitSample> Samples() const;
  std::vector<Placed> Offline() const;
  // Each fix arrives `lateness_s` after its frame.
  std::vector<Placed> Causal(double lateness_s = 0) const;
  Eigen::Vector3d TrueCentre(int sample) const;
  double WorstError(const std::vector<Placed>& path, double from_s = 0.5) const;

  Path truth;
  Body body;
  double drop_m;
  std::vector<Camera> cameras;  // One looks along Z and one along X, each from 8 m.
  Cues cues;
  std::vector<ReportedPose> poses;
  std::vector<Fix> fixes;
};

}  // namespace driftless
