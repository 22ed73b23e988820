#include "motion/edit/cartoon.h"

#include "motion/feet/foot_lock.h"
#include "motion/gaussian.h"

namespace driftless {

Clip Exaggerate(const SuitRecording& motion, double strength, double sigma_s) {
  using Change = Eigen::Matrix<double, 6, 1>;  // A turn and a shift, in the parent's axes.
  const Clip& clip = motion.clip;
  const int count = clip.frame_count();
  const double sigma = sigma_s / clip.frame_time_s();  // Time is in frames from here on.
  Clip styled = clip;
  for (int joint = 0; joint < std::ssize(clip.skeleton().joints) && count > 2; ++joint) {
    std::vector<Rigid3d> curve(count);
    for (int frame = 0; frame < count; ++frame) curve[frame] = clip.GetJoint(frame, joint);
    const auto step_after = [&](int frame) {
      Change change;
      change << AxisRadOf(curve[frame + 1].rotation * curve[frame].rotation.conjugate()),
          curve[frame + 1].translation - curve[frame].translation;
      return change;
    };
    std::vector<Change> accelerations(count, Change::Zero());
    for (int frame = 1; frame + 1 < count; ++frame) accelerations[frame] = step_after(frame) - step_after(frame - 1);
    accelerations = GaussianSmooth(accelerations, sigma);
    for (int frame = 0; frame < count; ++frame) {
      const Change change = -strength * sigma * sigma * accelerations[frame];
      styled.SetJoint(
          frame, joint,
          {RotationBy(change.head<3>()) * curve[frame].rotation, curve[frame].translation + change.tail<3>()});
    }
  }
  KeepRestingFeet(motion, styled);
  return styled;
}

void KeepRestingFeet(const SuitRecording& motion, Clip& styled) {
  const Skeleton& skeleton = motion.clip.skeleton();
  const Footings footings = FindFootings(motion.clip, motion);
  BothSides<std::vector<Eigen::Vector3d>> shifts;
  Pose was, is;
  for (int frame = 0; frame < styled.frame_count(); ++frame) {
    motion.clip.GetPose(frame, was);
    styled.GetPose(frame, is);
    for (const int side : {0, 1}) {
      const int foot = motion.humanoid[side == 0 ? Role::kLeftFoot : Role::kRightFoot];
      shifts[side].emplace_back(footings[side][frame].rest * (WorldPose(skeleton, was, foot).translation -
                                                              WorldPose(skeleton, is, foot).translation));
    }
  }
  ShiftAnkles(shifts, motion, styled);
}

}  // namespace driftless
