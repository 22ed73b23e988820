#include "motion/edit/cycle.h"

#include <algorithm>
#include <cmath>

#include "motion/edit/carrier.h"

namespace driftless {
namespace {

// With `margin` frames of the cycles before and after.
Clip Continued(const SuitRecording& loop, const Rigid3d& step, int margin) {
  const int period = loop.clip.frame_count() - 1, carrier = CarrierOf(loop);
  const int count = CheckedFrameCount(loop.clip, period + 1 + 2.0 * margin);
  const int cycles_before = (margin + period - 1) / period, phase = cycles_before * period - margin;
  std::vector<double> values;
  values.reserve(count * loop.clip.Values(0).size());
  for (int frame = 0; frame < count; ++frame) {
    const std::span<const double> given = loop.clip.Values((phase + frame) % period);
    values.insert(values.end(), given.begin(), given.end());
  }
  Clip continued(loop.clip.skeleton(), loop.clip.frame_time_s(), std::move(values));
  Rigid3d move;
  for (int cycle = 0; cycle < cycles_before; ++cycle) move = step.Inverse() * move;
  for (int frame = 0; frame < count; ++frame) {
    if (frame > 0 && (phase + frame) % period == 0) move = step * move;
    Carry(carrier, move, frame, continued);
  }
  return continued;
}

Clip SampledLoop(const SuitRecording& loop, const Rigid3d& step, double frame_time_s, const TimeCurve& curve,
                 int cycles) {
  const double duration_s = cycles * std::max(std::round(curve.duration_s / cycles / frame_time_s), 1.0) * frame_time_s;
  // An in-between looks one frame further each way.
  const auto source_s = [&](double new_s) {
    return loop.clip.frame_time_s() +
           std::clamp(curve.source_s(new_s * curve.duration_s / duration_s), 0.0, DurationS(loop.clip));
  };
  return Sampled(Continued(loop, step, 1), frame_time_s, {duration_s, source_s});
}

}  // namespace

std::optional<Rigid3d> StepOfLoop(const SuitRecording& motion) {
  constexpr double kSameM = 0.001, kSameRad = ToRadians(0.1);
  const Clip& clip = motion.clip;
  const int last = clip.frame_count() - 1, hips = motion.humanoid[Role::kHips];
  if (last < 2) return std::nullopt;
  for (int joint = hips + 1; joint < std::ssize(clip.skeleton().joints); ++joint) {
    if (!DescendsFrom(clip.skeleton(), joint, hips)) continue;
    const Rigid3d miss = clip.GetJoint(0, joint).Inverse() * clip.GetJoint(last, joint);
    if (miss.translation.norm() > kSameM || AxisRadOf(miss.rotation).norm() > kSameRad) return std::nullopt;
  }
  const Rigid3d from = WorldPoseAt(clip, 0, hips), to = WorldPoseAt(clip, last, hips);
  const Eigen::Quaterniond turn = HeadingRotation(TurnAboutVerticalRad(to.rotation * from.rotation.conjugate()));
  if (to.rotation.angularDistance(turn * from.rotation) > kSameRad) return std::nullopt;
  return Rigid3d{turn, to.translation - turn * from.translation};
}

void CloseLoop(SuitRecording& motion) {
  const Clip& clip = motion.clip;
  const Skeleton& skeleton = clip.skeleton();
  const int last = clip.frame_count() - 1, carrier = CarrierOf(motion);
  Pose first_pose, last_pose, pose;
  clip.GetPose(0, first_pose);
  clip.GetPose(last, last_pose);
  Pose goal = last_pose;
  for (int joint = carrier + 1; joint < std::ssize(goal); ++joint) {
    if (DescendsFrom(skeleton, joint, carrier)) goal[joint] = first_pose[joint];
  }
  // The carrier may go anywhere and turn, but not tilt.
  const Eigen::Quaterniond from = WorldPose(skeleton, first_pose, carrier).rotation,
                           to = WorldPose(skeleton, last_pose, carrier).rotation;
  goal[carrier].rotation *= to.conjugate() * HeadingRotation(TurnAboutVerticalRad(to * from.conjugate())) * from;

  Clip closed = Clip::OfFrames(skeleton, clip.frame_time_s(), last + 1);
  for (int frame = 0; frame <= last; ++frame) {
    const double share = 1.0 * frame / last;
    clip.GetPose(frame, pose);
    for (std::size_t joint = 0; joint < pose.size(); ++joint) {
      pose[joint].rotation *=
          RotationBy(share * AxisRadOf(last_pose[joint].rotation.conjugate() * goal[joint].rotation));
      pose[joint].translation += share * (goal[joint].translation - last_pose[joint].translation);
    }
    closed.SetPose(frame, pose);
  }
  motion.clip = std::move(closed);
}

void KeepLoop(SuitRecording& motion, const std::function<void(SuitRecording&)>& edit) {
  constexpr double kMarginS = 6;  // Filters, springs and held feet forget an end within this.
  const std::optional<Rigid3d> step = StepOfLoop(motion);
  if (!step) {
    edit(motion);
    return;
  }
  const int count = motion.clip.frame_count(), margin = static_cast<int>(kMarginS / motion.clip.frame_time_s()) + 1;
  motion.clip = Continued(motion, *step, margin);
  edit(motion);
  motion.clip = motion.clip.Slice(margin, margin + count);
  CloseLoop(motion);
}

Clip ResampleKeepingLoop(const SuitRecording& motion, double frame_time_s, int cycles) {
  const std::optional<Rigid3d> step = StepOfLoop(motion);
  if (!step) return Resample(motion.clip, frame_time_s);
  return SampledLoop(motion, *step, frame_time_s, {DurationS(motion.clip), std::identity()}, cycles);
}

Clip RetimeKeepingLoop(const SuitRecording& motion, const std::vector<TimeKey>& keys) {
  const std::optional<Rigid3d> step = StepOfLoop(motion);
  const TimeCurve curve = CurveThrough(motion.clip, keys);
  const double step_s = motion.clip.frame_time_s();
  const double span_s = std::abs(curve.source_s(curve.duration_s) - curve.source_s(0));
  if (!step || span_s < DurationS(motion.clip) - step_s / 2) return Sampled(motion.clip, step_s, curve);
  return SampledLoop(motion, *step, step_s, curve, 1);
}

}  // namespace driftless
