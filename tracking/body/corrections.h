#pragma once

#include <Eigen/Core>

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

  explicit Corrections(int sensor_count) : values(Eigen::VectorXd::Zero(kFirstStretch + 4 * sensor_count)) {}

  static int ShapeAt(Region region) { return kFirstShape + kShapeSize * static_cast<int>(region); }
  // A share of the offset of a sensor's joint from its parent.
  static int StretchAt(int sensor) { return kFirstStretch + sensor; }
  // A rotation vector in the joint's axes, which turns what the sensor reports into the bone.
  int MountingAt(int sensor) const { return kFirstStretch + sensor_count() + 3 * sensor; }

  int sensor_count() const { return static_cast<int>(values.size() - kFirstStretch) / 4; }
  auto mountings() { return values.tail(3 * sensor_count()); }
  auto mountings() const { return values.tail(3 * sensor_count()); }

  Eigen::VectorXd values;
};

}  // namespace driftless
