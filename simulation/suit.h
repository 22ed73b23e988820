#pragma once

#include <array>
#include <cstdint>
#include <optional>

#include "simulation/performance.h"

namespace driftless::simulation {

// An inertial suit: it measures each bone's rotation, a little wrongly, and guesses its root from the feet.
class Suit {
 public:
  static constexpr double kMountingErrorDeg = 2;
  static constexpr double kDriftDegPerMinute = 12;
  static constexpr double kBoneLengthError = 0.02;

  Suit(const Actor& actor, double duration_s, std::uint32_t seed);

  // What the suit believes the actor's bones to be.
  const Skeleton& skeleton() const { return believed_.skeleton; }
  // The T-pose, standing on the floor.
  Pose RestPose() const;
  // The suit's world is the stage turned by this about the vertical.
  double HeadingErrorDeg(double time_s) const;

  // Call in order of time.
  Pose Measure(const StagePose& truth, double time_s);

 private:
  using SolePoints = std::array<Eigen::Vector3d, 4>;

  SolePoints SolesOf(const StagePose& pose) const;
  void PinLowestSolePoint(const SolePoints& soles);

  Actor believed_;
  double initial_heading_error_deg_ = 0;
  double drift_sign_ = 1;
  std::array<Eigen::Quaterniond, kJointCount> bone_from_sensor_;
  std::array<Curve<Eigen::Vector3d>, kJointCount> wobble_;
  std::optional<SolePoints> previous_soles_;  // Relative to the root.
  Eigen::Vector3d root_ = Eigen::Vector3d::Zero();
};

}  // namespace driftless::simulation
