#include "motion/in_between.h"

#include <array>

#include "motion/skeleton.h"

namespace driftless {
namespace {

using Velocity = Eigen::Matrix<double, 6, 1>;  // Of turning in the joint's own axes, and of moving in its parent's.

Velocity MeanVelocity(const KeyPose& from, const KeyPose& to, std::size_t joint) {
  const Rigid3d &a = from.pose[joint], &b = to.pose[joint];
  Velocity change;
  change << AxisRadOf(a.rotation.conjugate() * b.rotation), b.translation - a.translation;
  return change / (to.time_s - from.time_s);
}

// That of the parabola through three poses, at `end`. `own` is the mean over the `span_s` on its other side.
Velocity VelocityAt(const KeyPose& end, const KeyPose* neighbour, const Velocity& own, double span_s,
                    std::size_t joint) {
  constexpr double kShortestStepS = 0.0005;  // Over less, a velocity is mostly noise.
  const double step_s = neighbour != nullptr ? std::abs(neighbour->time_s - end.time_s) : 0;
  if (step_s < kShortestStepS) return own;
  return (span_s * MeanVelocity(end, *neighbour, joint) + step_s * own) / (span_s + step_s);
}

Rigid3d Moved(const Rigid3d& joint, const Velocity& change) {
  return {joint.rotation * RotationBy(change.head<3>()), joint.translation + change.tail<3>()};
}

}  // namespace

void InBetween(const KeyPose* before, const KeyPose& from, const KeyPose& to, const KeyPose* after, double time_s,
               Pose& pose) {
  const double span_s = to.time_s - from.time_s, share = (time_s - from.time_s) / span_s;
  pose.resize(from.pose.size());
  for (std::size_t joint = 0; joint < pose.size(); ++joint) {
    const Velocity own = MeanVelocity(from, to, joint);
    // A Bezier curve, by de Casteljau's rule.
    std::array<Rigid3d, 4> points = {
        from.pose[joint], Moved(from.pose[joint], span_s / 3 * VelocityAt(from, before, own, span_s, joint)),
        Moved(to.pose[joint], -span_s / 3 * VelocityAt(to, after, own, span_s, joint)), to.pose[joint]};
    for (int count = 3; count > 0; --count) {
      for (int i = 0; i < count; ++i) BlendTowards(points[i + 1], share, points[i]);
    }
    pose[joint] = {points[0].rotation.normalized(), points[0].translation};
  }
}

}  // namespace driftless
