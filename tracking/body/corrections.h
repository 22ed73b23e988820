#pragma once

#include <Eigen/Core>

#include "base/time.h"
#include "tracking/body/parts.h"

namespace driftless {

// How the actor and the suit differ from what the recording says, as one vector. Zero changes nothing.
struct Corrections {
  static constexpr int kDelay = 0;     // Seconds by which the picture shows a later pose, at the suit's start.
  static constexpr int kDrift = 1;     // Further seconds for each second.
  static constexpr int kScale = 2;     // A share of every length. No picture shows it; the floor does.
  static constexpr int kMaskBias = 3;  // Pixels by which masks are too large all round.
  static constexpr int kGirth = 4;     // Metres all round, but for the soles.
  static constexpr int kFirstShape = 5;
  // Metres along a region's three axes: growth on both sides, then a shift.
  static constexpr int kShapeSize = 6;
  static constexpr int kFirstStretch = kFirstShape + kRegionCount * kShapeSize;
  static constexpr int kSensorSize = 7;

  explicit Corrections(int sensor_count) : values(Eigen::VectorXd::Zero(kFirstStretch + kSensorSize * sensor_count)) {}

  static int ShapeAt(Region region) { return kFirstShape + kShapeSize * static_cast<int>(region); }
  // A share of the offset of a sensor's joint from its parent.
  static int StretchAt(int sensor) { return kFirstStretch + sensor; }
  // A rotation vector in the joint's axes, which turns what the sensor reports into the bone.
  int MountingAt(int sensor) const { return kFirstStretch + sensor_count() + 3 * sensor; }
  // A rotation vector in the suit's axes, which does the same. Unlike all the rest, it changes during a take.
  int WanderAt(int sensor) const { return MountingAt(sensor_count() + sensor); }

  int sensor_count() const { return static_cast<int>(values.size() - kFirstStretch) / kSensorSize; }
  auto mountings() { return values.segment(MountingAt(0), 3 * sensor_count()); }
  auto mountings() const { return values.segment(MountingAt(0), 3 * sensor_count()); }
  auto sensor_errors() { return values.tail(6 * sensor_count()); }

  Eigen::VectorXd values;
};

// The time of the pose that a frame shows.
inline SuitTime CorrectedTime(SuitTime time, const Corrections& corrections) {
  return time + FromSeconds(corrections.values[Corrections::kDelay] +
                            corrections.values[Corrections::kDrift] * ToSeconds(time.time_since_epoch()));
}

}  // namespace driftless
