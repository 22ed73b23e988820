#include "motion/edit/travel.h"

#include <algorithm>
#include <cmath>

#include "motion/edit/carrier.h"
#include "motion/edit/cycle.h"
#include "motion/feet/foot_lock.h"
#include "motion/gaussian.h"

namespace driftless {
namespace {

using Eigen::Vector3d;
using FloorPath = std::vector<Vector3d>;  // A point for each frame.

constexpr double kSwayM = 0.15;  // Hips or feet that stay within this have gone nowhere.

Vector3d PlaceOnFloor(const SuitRecording& motion, int frame, Role role) {
  return AlongFloor(WorldPoseAt(motion.clip, frame, motion.humanoid[role]).translation);
}

FloorPath FloorPathOf(const SuitRecording& motion, Role role) {
  FloorPath path(motion.clip.frame_count());
  for (int frame = 0; frame < std::ssize(path); ++frame) path[frame] = PlaceOnFloor(motion, frame, role);
  return path;
}

bool Wanders(const SuitRecording& motion, Role role) {
  const FloorPath path = FloorPathOf(motion, role);
  return std::ranges::any_of(path, [&](const Vector3d& place) { return (place - path[0]).norm() > kSwayM; });
}

// Square to the line across the hips and shoulders, whose swings in a stride cancel. It shortens as that line tips up.
Vector3d FacingAt(const SuitRecording& motion, int frame) {
  using enum Role;
  const auto at = [&](Role role) { return PlaceOnFloor(motion, frame, role); };
  return (at(kLeftUpperLeg) - at(kRightUpperLeg) + at(kLeftUpperArm) - at(kRightUpperArm)).cross(Vector3d::UnitY());
}

double BearingRad(const Vector3d& direction) { return std::atan2(direction.x(), direction.z()); }

Rigid3d TurnAndShift(double turn_rad, const Vector3d& from, const Vector3d& to) {
  return {HeadingRotation(turn_rad), to - HeadingRotation(turn_rad) * from};
}

void MoveEachFrame(SuitRecording& motion, const std::function<Rigid3d(int)>& move_at) {
  const int carrier = CarrierOf(motion);
  for (int frame = 0; frame < motion.clip.frame_count(); ++frame) Carry(carrier, move_at(frame), frame, motion.clip);
}

// A root that stands at the origin stays there. One that stands elsewhere belongs to the actor, and goes along.
void MoveWholeClip(SuitRecording& motion, const Rigid3d& move) {
  const int carrier = AlongFloor(motion.clip.GetJoint(0, 0).translation).isZero(1e-4) ? CarrierOf(motion) : 0;
  for (int frame = 0; frame < motion.clip.frame_count(); ++frame) Carry(carrier, move, frame, motion.clip);
}

// The same steps, without a steady turn of so much a frame.
FloorPath Unbent(const FloorPath& path, double bend_rad) {
  FloorPath unbent = path;
  for (int frame = 1; frame < std::ssize(path); ++frame)
    unbent[frame] = unbent[frame - 1] + HeadingRotation(-bend_rad * (frame - 0.5)) * (path[frame] - path[frame - 1]);
  return unbent;
}

void Unbend(SuitRecording& motion, double bend_rad) {
  const FloorPath path = FloorPathOf(motion, Role::kHips), unbent = Unbent(path, bend_rad);
  MoveEachFrame(motion, [&](int frame) { return TurnAndShift(-bend_rad * frame, path[frame], unbent[frame]); });
}

// A loop's turn in each frame. Its step does not tell of whole turns. Those of the body count if the path makes them
// too, as on a circle and unlike in a pirouette.
double BendOfLoopRad(const SuitRecording& loop, const Rigid3d& step) {
  const int period = loop.clip.frame_count() - 1;
  double body_rad = 0, before_rad = BearingRad(FacingAt(loop, 0));
  for (int frame = 1; frame <= period; ++frame) {
    const double now_rad = BearingRad(FacingAt(loop, frame));
    body_rad += TurnBetween(before_rad, now_rad);
    before_rad = now_rad;
  }
  const FloorPath path = FloorPathOf(loop, Role::kHips);
  const auto reach_m = [&](double turn_rad) { return (Unbent(path, turn_rad / period).back() - path[0]).norm(); };
  const double least_rad = TurnAboutVerticalRad(step.rotation);
  return (reach_m(body_rad) > reach_m(least_rad) + kSwayM ? body_rad : least_rad) / period;
}

void UnbendHoldingFeet(SuitRecording& motion, double bend_rad) {
  const SuitRecording bent = motion;
  Unbend(motion, bend_rad);
  Footings footings = FindFootings(bent.clip, bent);
  for (const int side : {0, 1}) {
    const Role foot = side == 0 ? Role::kLeftFoot : Role::kRightFoot;
    const FloorPath own = Unbent(FloorPathOf(bent, foot), bend_rad), dragged = FloorPathOf(motion, foot);
    for (std::size_t at = 1; at < own.size(); ++at)
      footings[side][at].slip = (dragged[at] - dragged[at - 1] - own[at] + own[at - 1]) / bent.clip.frame_time_s();
  }
  CancelSlips(footings, bent, motion.clip);
}

// What is slower than a stride is travel. Smoothing the remainder again keeps the hips from swinging out in a bend.
void RemoveWandering(SuitRecording& motion) {
  constexpr double kSmoothingS = 0.4, kMostSwayM = 0.1;
  FloorPath sway = FloorPathOf(motion, Role::kHips);
  const FloorPath path = sway;
  for (int round = 0; round < 2; ++round) {
    const FloorPath slow = GaussianSmooth(sway, kSmoothingS / motion.clip.frame_time_s());
    for (std::size_t at = 0; at < sway.size(); ++at) sway[at] -= slow[at];
  }
  // A leap is as quick as a sway, but goes further.
  for (Vector3d& offset : sway) offset /= std::pow(1 + std::pow(offset.norm() / kMostSwayM, 4), 0.25);
  MoveEachFrame(motion, [&](int frame) { return Rigid3d{.translation = sway[frame] - path[frame]}; });
}

// Hands the motion of the joints above the hips to the hips.
void HoldRootStill(SuitRecording& motion) {
  Clip& clip = motion.clip;
  const std::vector<Joint>& joints = clip.skeleton().joints;
  const int hips = motion.humanoid[Role::kHips];
  if (CarrierOf(motion) == hips || joints[hips].channels.size() < 6) return;
  const Rigid3d parent_from_world = WorldPoseAt(clip, 0, joints[hips].parent).Inverse();
  for (int frame = 1; frame < clip.frame_count(); ++frame) {
    clip.SetJoint(frame, hips, parent_from_world * WorldPoseAt(clip, frame, hips));
    for (int above = joints[hips].parent; above >= 0; above = joints[above].parent)
      clip.SetJoint(frame, above, clip.GetJoint(0, above));
  }
}

}  // namespace

Clip InPlace(SuitRecording motion) {
  using enum Role;
  const auto feet_wander = [&] { return Wanders(motion, kLeftFoot) || Wanders(motion, kRightFoot); };
  HoldRootStill(motion);
  const std::optional<Rigid3d> step = StepOfLoop(motion);
  if (!step && !feet_wander()) return std::move(motion.clip);
  if (step) Unbend(motion, BendOfLoopRad(motion, *step));
  const int last = motion.clip.frame_count() - 1;
  const Vector3d start = PlaceOnFloor(motion, 0, kHips), travel = PlaceOnFloor(motion, last, kHips) - start;
  MoveEachFrame(motion, [&](int frame) { return Rigid3d{.translation = -travel * frame / last}; });
  if (Wanders(motion, kHips) && feet_wander()) {
    KeepLoop(motion, RemoveWandering);
    const Vector3d back = start - PlaceOnFloor(motion, 0, kHips);
    MoveEachFrame(motion, [&](int) { return Rigid3d{.translation = back}; });
  }
  return std::move(motion.clip);
}

Clip ToOrigin(SuitRecording motion) {
  // A root-motion bone that follows the body has its heading without the sway, and should start unturned.
  constexpr double kMostSwayRad = ToRadians(10);
  double heading_rad = BearingRad(FacingAt(motion, 0));
  if (motion.humanoid[Role::kHips] != 0 && CarrierOf(motion) == 0) {
    const double root_rad =
        TurnAboutVerticalRad(motion.clip.GetJoint(0, 0).rotation * motion.standing_pose[0].rotation.conjugate());
    if (std::abs(TurnBetween(heading_rad, root_rad)) < kMostSwayRad) heading_rad = root_rad;
  }
  MoveWholeClip(motion, TurnAndShift(-heading_rad, PlaceOnFloor(motion, 0, Role::kHips), Vector3d::Zero()));
  return std::move(motion.clip);
}

Clip Straighten(SuitRecording motion) {
  constexpr double kSharpestBendRadPerS = ToRadians(60);  // Beyond it, the legs cannot hold the feet.
  const Vector3d start = PlaceOnFloor(motion, 0, Role::kHips);
  if (const std::optional<Rigid3d> step = StepOfLoop(motion)) {
    const double bend_rad = BendOfLoopRad(motion, *step);
    if (std::abs(bend_rad) <= kSharpestBendRadPerS * motion.clip.frame_time_s())
      KeepLoop(motion, [&](SuitRecording& continued) { UnbendHoldingFeet(continued, bend_rad); });
  }
  const FloorPath path = FloorPathOf(motion, Role::kHips);
  Vector3d ahead = path.back() - path.front();
  if (ahead.norm() < kSwayM || !(Wanders(motion, Role::kLeftFoot) || Wanders(motion, Role::kRightFoot))) {
    ahead.setZero();
    for (int frame = 0; frame < std::ssize(path); ++frame) ahead += FacingAt(motion, frame);
  }
  MoveWholeClip(motion, TurnAndShift(-BearingRad(ahead), path.front(), start));
  return std::move(motion.clip);
}

}  // namespace driftless
