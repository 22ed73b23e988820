#include "tests/motion/edit/sample_motions.h"

#include "motion/figure.h"
#include "motion/joint_names.h"

namespace driftless {

SuitRecording Animate(const Skeleton& skeleton, double seconds, const std::function<void(double, Pose&)>& move) {
  Skeleton jointed = skeleton;
  for (Joint& joint : jointed.joints) {
    if (joint.channels.empty()) CompleteChannels(joint);
  }
  Clip clip = Clip::OfFrames(jointed, 1.0 / 60, static_cast<int>(std::lround(60 * seconds)) + 1);
  for (int frame = 0; frame < clip.frame_count(); ++frame) {
    Pose pose = ZeroPose(skeleton);
    move(frame / 60.0, pose);
    clip.SetPose(frame, pose);
  }
  return MakeSuitRecording(std::move(clip), RecognizeRoles(skeleton), "sample.bvh");
}

SuitRecording Striding(const Skeleton& skeleton, double seconds, double speed_m_per_s, double phase_s) {
  using enum Role;
  const Humanoid roles = RecognizeRoles(skeleton);
  const auto pitch = [](double angle_rad) { return RotationBy(angle_rad * Eigen::Vector3d::UnitX()); };
  return Animate(skeleton, seconds, [&](double time_s, Pose& pose) {
    constexpr double kCrouchM = 0.06, kStanceS = 0.6;
    pose[0].translation += Eigen::Vector3d(0, -kCrouchM, speed_m_per_s * time_s);
    for (const int side : {0, 1}) {
      const int hip = roles[side == 0 ? kLeftUpperLeg : kRightUpperLeg], knee = hip + 1, ankle = hip + 2;
      const double cycle = std::fmod(time_s + phase_s + 0.5 * side, 1),
                   swing = std::max(cycle - kStanceS, 0.0) / (1 - kStanceS);
      const double ahead = speed_m_per_s * (kStanceS / 2 - cycle + swing * swing * (3 - 2 * swing));
      const double thigh = pose[knee].translation.norm(), shin = pose[ankle].translation.norm();
      const double down = thigh + shin - kCrouchM - 0.08 * std::pow(std::sin(std::numbers::pi * swing), 2);
      const double reach = std::hypot(ahead, down);
      const double raised =
          std::atan2(ahead, down) + std::acos((thigh * thigh + reach * reach - shin * shin) / (2 * thigh * reach));
      const double bent = std::acos((reach * reach - thigh * thigh - shin * shin) / (2 * thigh * shin));
      pose[hip].rotation = pitch(-raised);
      pose[knee].rotation = pitch(bent);
      pose[ankle].rotation = pitch(raised - bent);
      pose[roles[side == 0 ? kLeftUpperArm : kRightUpperArm]].rotation =
          pitch(0.4 * std::cos(2 * std::numbers::pi * cycle)) *
          TurnDegrees(side == 0 ? -80 : 80, Eigen::Vector3d::UnitZ());
    }
  });
}

Eigen::Vector3d PlaceOf(const SuitRecording& motion, int frame, Role role) {
  Pose pose;
  motion.clip.GetPose(motion.first_motion_frame + frame, pose);
  return WorldPose(motion.clip.skeleton(), pose, motion.humanoid[role]).translation;
}

double Skate(const SuitRecording& motion, const SuitRecording& resting) {
  const int step = static_cast<int>(std::lround(0.1 / motion.clip.frame_time_s()));
  double sum = 0;
  int count = 0;
  for (const Role foot : {Role::kLeftFoot, Role::kRightFoot}) {
    for (int frame = 0; frame + step < motion.clip.frame_count() - motion.first_motion_frame; ++frame) {
      const auto speed = [&](const SuitRecording& of) {
        return (PlaceOf(of, frame + step, foot) - PlaceOf(of, frame, foot)).norm() / (step * of.clip.frame_time_s());
      };
      if (speed(resting) >= 0.05) continue;
      sum += speed(motion);
      ++count;
    }
  }
  return sum / count;
}

double LowestSole(const SuitRecording& motion) {
  const Skeleton& skeleton = motion.clip.skeleton();
  const std::vector<Rigid3d> standing = WorldPoses(skeleton, motion.standing_pose);
  const double sole_y = Figure(skeleton, motion.humanoid, motion.standing_pose).SoleLevel();
  // What lies on the floor under each of them when the figure stands.
  std::vector<std::pair<int, Eigen::Vector3d>> points;
  for (const Role foot : {Role::kLeftFoot, Role::kRightFoot}) {
    for (int joint = motion.humanoid[foot]; joint < std::ssize(standing); ++joint) {
      if (joint != motion.humanoid[foot] && !DescendsFrom(skeleton, joint, motion.humanoid[foot])) continue;
      for (Eigen::Vector3d point :
           {standing[joint].translation,
            standing[joint] * skeleton.joints[joint].end_site.value_or(Eigen::Vector3d::Zero())}) {
        point.y() = sole_y;
        points.emplace_back(joint, standing[joint].Inverse() * point);
      }
    }
  }
  double lowest = HUGE_VAL;
  Pose pose;
  for (int frame = motion.first_motion_frame; frame < motion.clip.frame_count(); ++frame) {
    motion.clip.GetPose(frame, pose);
    const std::vector<Rigid3d> world = WorldPoses(skeleton, pose);
    for (const auto& [joint, point] : points) lowest = std::min(lowest, (world[joint] * point).y());
  }
  return lowest;
}

double WorstMiss(const Clip& a, const Clip& b) {
  if (a.frame_count() != b.frame_count()) return HUGE_VAL;
  double worst = 0;
  Pose pose, other;
  for (int frame = 0; frame < a.frame_count(); ++frame) {
    a.GetPose(frame, pose);
    b.GetPose(frame, other);
    const std::vector<Rigid3d> ours = WorldPoses(a.skeleton(), pose), theirs = WorldPoses(b.skeleton(), other);
    for (std::size_t joint = 0; joint < ours.size(); ++joint) {
      const Rigid3d& same = theirs[JointNamed(b.skeleton(), a.skeleton().joints[joint].name)];
      const Eigen::Vector3d nearby(0.1, 0.1, 0.1);  // So that a turn shows too.
      worst = std::max(
          {worst, (ours[joint].translation - same.translation).norm(), (ours[joint] * nearby - same * nearby).norm()});
    }
  }
  return worst;
}

}  // namespace driftless
