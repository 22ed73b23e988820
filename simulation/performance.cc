#include "simulation/performance.h"

#include <algorithm>
#include <cmath>

namespace driftless::simulation {
namespace {

using Eigen::Quaterniond;
using Eigen::Vector3d;

constexpr double kLeadInS = 0.3;  // The recordings begin with the actor already in motion.

Quaterniond AboutX(double angle) { return Quaterniond(Eigen::AngleAxisd(angle, Vector3d::UnitX())); }
Quaterniond AboutZ(double angle) { return Quaterniond(Eigen::AngleAxisd(angle, Vector3d::UnitZ())); }
Quaterniond Turn(const Vector3d& angles) {
  return HeadingRotation(angles.y()) * AboutX(angles.x()) * AboutZ(angles.z());
}

// Equals the minimum where the two differ by more than `blend`.
double SmoothMin(double a, double b, double blend) {
  const double overlap = std::max(blend - std::abs(a - b), 0.0);
  return std::min(a, b) - overlap * overlap / (4 * blend);
}

Curve<Vector3d> PlanArmGestures(Random& random, double duration_s) {
  Curve<Vector3d> gestures;
  double time_s = 0;
  while (time_s < duration_s + 2) {
    const bool relaxed = random.Chance(0.5);
    gestures.AddRest(time_s, relaxed ? random.InBox({-0.05, 0.14, 0.15}, {0.1, 0.25, 0.5})
                                     : random.InBox({-0.1, 0.2, 0.1}, {1.2, 1.4, 1.7}));
    time_s += random.Uniform(0.5, 1.2);
  }
  return gestures;
}

}  // namespace

Performance::Performance(const Actor& actor, SimulatedMotion motion, double duration_s, std::uint32_t seed)
    : actor_(actor), footwork_(PlanFootwork(actor, motion, duration_s + kLeadInS, seed)) {
  Random random(seed, Stream::kGestures);
  for (Curve<Vector3d>& gestures : arm_gestures_) gestures = PlanArmGestures(random, duration_s);
  chest_turns_ = Wander(random, duration_s, 1.3, {0.1, 0.3, 0.1});
  head_turns_ = Wander(random, duration_s, 1.0, {0.15, 0.5, 0.06});
}

void Performance::PlaceFoot(const Side& side, double time_s, StagePose& pose) const {
  const FootCurves& foot = footwork_.feet[side.index];
  const Place place = foot.place.At(time_s);
  const double pitch = foot.pitch.At(time_s);
  const Rigid3d stage_from_flat_foot{HeadingRotation(place.z()),
                                     {place.x(), foot.lift_m.At(time_s) - actor_.heel().y(), place.y()}};
  const Vector3d pivot = pitch > 0 ? actor_.offset(side.ball) : actor_.heel();
  pose[side.ankle] = stage_from_flat_foot * Rigid3d{AboutX(pitch), pivot - AboutX(pitch) * pivot};
  // The toes stay flat while the heel rises, and straighten in the air.
  const double airborne = std::min(foot.lift_m.At(time_s) / 0.2, 1.0);
  pose[side.ball].rotation = stage_from_flat_foot.rotation * AboutX(pitch > 0 ? airborne * pitch : pitch);
}

void Performance::PlaceHips(double time_s, double stride_m, StagePose& pose) const {
  constexpr double kEaseM = 0.015;  // Nobody stands with locked knees.
  const Place place = footwork_.hips.At(time_s);
  Rigid3d& hips = pose[kHips];
  hips.rotation = Turn({0.5 * footwork_.lean.At(time_s), place.z() - 0.15 * stride_m, 0});
  hips.translation = {place.x(), actor_.hips_height_m() - kEaseM + footwork_.rise_m.At(time_s), place.y()};

  // Sink as far as both legs need to reach their feet.
  for (const Side& side : {kLeft, kRight}) {
    const double reach_m = 0.997 * (actor_.offset(side.knee).norm() + actor_.offset(side.ankle).norm());
    const Vector3d leg = hips * actor_.offset(side.hip) - pose[side.ankle].translation;
    const double highest_m = std::sqrt(reach_m * reach_m - leg.x() * leg.x() - leg.z() * leg.z());
    hips.translation.y() += SmoothMin(0, highest_m - leg.y(), 0.01);
  }
}

// Two-bone IK, with the knee between the headings of the hips and the foot.
void Performance::BendLeg(const Side& side, StagePose& pose) const {
  const double thigh = actor_.offset(side.knee).norm(), shin = actor_.offset(side.ankle).norm();
  const Vector3d leg = pose[kHips] * actor_.offset(side.hip) - pose[side.ankle].translation;
  const double span = leg.norm();
  const Vector3d left = pose[kHips].rotation * Vector3d::UnitX() + pose[side.ankle].rotation * Vector3d::UnitX();
  Eigen::Matrix3d axes;
  axes.col(1) = leg / span;
  axes.col(2) = left.cross(leg).normalized();
  axes.col(0) = axes.col(1).cross(axes.col(2));
  const auto angle_beside = [span](double near, double far) {
    return std::acos(std::min((near * near + span * span - far * far) / (2 * near * span), 1.0));
  };
  pose[side.hip].rotation = Quaterniond(axes) * AboutX(-angle_beside(thigh, shin));
  pose[side.knee].rotation = Quaterniond(axes) * AboutX(angle_beside(shin, thigh));
}

void Performance::BendSpine(double time_s, double stride_m, StagePose& pose) const {
  const double lean = footwork_.lean.At(time_s);
  const Vector3d chest = chest_turns_.At(time_s) + Vector3d(0.5 * lean, 0.3 * stride_m, 0);
  const Vector3d head = head_turns_.At(time_s) - Vector3d(0.6 * lean, 0.15 * stride_m, 0);
  for (const int joint : {kSpine, kMidSpine, kChest}) pose[joint].rotation = pose[joint - 1].rotation * Turn(chest / 3);
  for (const int joint : {kNeck, kHead}) pose[joint].rotation = pose[joint - 1].rotation * Turn(head / 2);
}

void Performance::BendArm(const Side& side, double time_s, double stride_m, StagePose& pose) const {
  const Vector3d gesture = arm_gestures_[side.index].At(time_s);
  const double swing = footwork_.arm_swing.At(time_s) - side.sign * 0.6 * stride_m;
  const double forward = gesture[0] + swing, sideways = gesture[1], elbow = gesture[2] + 0.25 * swing;
  pose[side.collar].rotation = pose[kChest].rotation * AboutZ(side.sign * 0.1 * (sideways - 0.5));
  pose[side.shoulder].rotation = pose[kChest].rotation * AboutX(-forward) * AboutZ(side.sign * (sideways - kPi / 2));
  pose[side.elbow].rotation = pose[side.shoulder].rotation * HeadingRotation(-side.sign * std::hypot(elbow, 0.1));
  pose[side.wrist].rotation = pose[side.elbow].rotation * AboutZ(-side.sign * 0.15 * gesture[2]);
}

StagePose Performance::At(double time_s) const {
  time_s += kLeadInS;
  // How far the left foot leads the right. It drives the swing of arms, hips and shoulders.
  const Place apart = footwork_.feet[0].place.At(time_s) - footwork_.feet[1].place.At(time_s);
  const double heading = footwork_.hips.At(time_s).z();
  const double stride_m = apart.x() * std::sin(heading) + apart.y() * std::cos(heading);

  StagePose pose;
  for (const Side& side : {kLeft, kRight}) PlaceFoot(side, time_s, pose);
  PlaceHips(time_s, stride_m, pose);
  BendSpine(time_s, stride_m, pose);
  for (const Side& side : {kLeft, kRight}) {
    BendLeg(side, pose);
    BendArm(side, time_s, stride_m, pose);
  }
  for (int joint = 1; joint < kJointCount; ++joint) {
    pose[joint].translation = pose[actor_.skeleton.joints[joint].parent] * actor_.offset(joint);
  }
  return pose;
}

}  // namespace driftless::simulation
