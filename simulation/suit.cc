#include "simulation/suit.h"

#include <algorithm>

namespace driftless::simulation {

Suit::Suit(const Actor& actor, double duration_s, std::uint32_t seed) : believed_(actor) {
  Random random(seed, Stream::kSuit);
  initial_heading_error_deg_ = random.Uniform(-180, 180);
  drift_sign_ = random.Sign();
  for (int joint = 0; joint < kJointCount; ++joint) {
    believed_.skeleton.joints[joint].offset *= 1 + random.Normal(kBoneLengthError);
    const double angle = kMountingErrorDeg * kDegree * random.Uniform(0.6, 1.4);
    bone_from_sensor_[joint] = Eigen::AngleAxisd(angle, random.Direction());
  }
  for (auto& wobble : wobble_) wobble = Wander(random, duration_s, 2, Eigen::Vector3d::Constant(0.5 * kDegree));
}

Pose Suit::RestPose() const {
  Pose pose = ZeroPose(skeleton());
  pose[kHips].translation.y() = believed_.hips_height_m();
  return pose;
}

double Suit::HeadingErrorDeg(double time_s) const {
  return std::remainder(initial_heading_error_deg_ + drift_sign_ * kDriftDegPerMinute * time_s / 60, 360);
}

Suit::SolePoints Suit::SolesOf(const StagePose& pose) const {
  SolePoints soles;
  for (const Side& side : {kLeft, kRight}) {
    soles[2 * side.index] = pose[side.ankle] * believed_.heel();
    soles[2 * side.index + 1] = pose[side.ball] * Eigen::Vector3d(0, skeleton().joints[side.ball].end_site->y(), 0);
  }
  return soles;
}

// Assumes that the lowest point rests on the floor, which is false in a jump and in a slide.
void Suit::PinLowestSolePoint(const SolePoints& soles) {
  const auto lowest = std::ranges::min_element(soles, {}, [](const Eigen::Vector3d& point) { return point.y(); });
  if (previous_soles_) root_ -= *lowest - (*previous_soles_)[lowest - soles.begin()];
  root_.y() = -lowest->y();
  previous_soles_ = soles;
}

Pose Suit::Measure(const StagePose& truth, double time_s) {
  const Eigen::Quaterniond suit_from_stage = HeadingRotation(HeadingErrorDeg(time_s) * kDegree);
  StagePose measured;
  Pose pose = ZeroPose(skeleton());
  for (int joint = 0; joint < kJointCount; ++joint) {
    const Eigen::Vector3d wobble = wobble_[joint].At(time_s);
    const Eigen::Quaterniond suit_from_joint =
        suit_from_stage * truth[joint].rotation * bone_from_sensor_[joint] * RotationBy(wobble);
    const Rigid3d parent = joint == kHips ? Rigid3d{} : measured[skeleton().joints[joint].parent];
    pose[joint].rotation = (parent.rotation.conjugate() * suit_from_joint).normalized();
    measured[joint] = parent * pose[joint];
  }
  PinLowestSolePoint(SolesOf(measured));
  pose[kHips].translation = root_;
  return pose;
}

}  // namespace driftless::simulation
