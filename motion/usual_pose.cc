#include "motion/usual_pose.h"

#include <algorithm>
#include <cmath>
#include <functional>

#include "motion/figure.h"
#include "motion/gaussian.h"
#include "motion/survey.h"

namespace driftless {
namespace {

using Eigen::Quaterniond;
using Eigen::Vector3d;

class MeanRotation {
 public:
  void Add(const Quaterniond& rotation, double weight) {
    sum_ += std::copysign(weight, sum_.dot(rotation.coeffs())) * rotation.coeffs();
  }
  Quaterniond Get() const { return Quaterniond(sum_.normalized()); }

 private:
  Eigen::Vector4d sum_ = Eigen::Vector4d::Zero();
};

Role AlongLimb(Role role, int steps) { return static_cast<Role>(static_cast<int>(role) + steps); }

}  // namespace

UsualPose::UsualPose(const Clip& clip, const Humanoid& humanoid, int first_frame)
    : skeleton_(clip.skeleton()), humanoid_(humanoid), soon_s_(std::max(clip.frame_time_s(), 0.04)) {
  using enum Role;
  constexpr double kStraightnessScale = 0.15;
  const auto soon = static_cast<int>(std::lround(soon_s_ / clip.frame_time_s()));
  for (const int frame : SpreadFrames(clip, first_frame)) {
    const Pose pose = PoseInFrame(clip, frame);
    const Figure figure(skeleton_, humanoid, pose);
    const Vector3d up = figure[kHead] - (figure[kLeftUpperLeg] + figure[kRightUpperLeg]) / 2;
    const Vector3d left =
        figure[kLeftUpperLeg] - figure[kRightUpperLeg] + figure[kLeftUpperArm] - figure[kRightUpperArm];
    const auto world_from_body = [&](const Vector3d& along) {
      return RotationFromAxes(along, Vector3d::UnitY(), left, Vector3d::UnitX()).conjugate();
    };
    samples_.push_back({pose, WorldPoses(skeleton_, pose),
                        WorldPoses(skeleton_, PoseInFrame(clip, std::min(frame + soon, clip.frame_count() - 1))),
                        world_from_body(up), world_from_body(figure.LongAxis()),
                        std::exp(figure.Straightness(up.normalized()) / kStraightnessScale)});
  }
  std::ranges::stable_sort(samples_, std::greater(), &Sample::weight);
}

Pose UsualPose::Mean() const {
  const int hips = humanoid_[Role::kHips];
  Pose mean = ZeroPose(skeleton_);
  for (int joint = 0; joint < std::ssize(mean); ++joint) {
    if (DescendsFrom(skeleton_, hips, joint)) continue;
    MeanRotation rotation;
    for (const Sample& sample : samples_) rotation.Add(sample.pose[joint].rotation, sample.weight);
    mean[joint] = {joint == hips ? InTrunk(hips) : rotation.Get(), samples_[0].pose[joint].translation};
  }
  return mean;
}

Quaterniond UsualPose::InTrunk(int joint) const {
  MeanRotation mean;
  for (const Sample& sample : samples_) {
    // The pelvis tilts with the legs as much as with the trunk.
    const Quaterniond& axes = joint == humanoid_[Role::kHips] ? sample.world_from_body : sample.world_from_trunk;
    mean.Add(axes.conjugate() * sample.world[joint].rotation, sample.weight);
  }
  return mean.Get();
}

Vector3d UsualPose::Bend(Role upper) const {
  Vector3d sum = Vector3d::Zero();
  for (const Sample& sample : samples_) {
    const auto at = [&](int steps) { return sample.world[humanoid_[AlongLimb(upper, steps)]]; };
    sum += at(0).rotation.conjugate() * (at(2).translation - at(1).translation).normalized();
  }
  return sum / std::ssize(samples_);
}

// From 0 to 1. A flat foot is the lower one, under an upright shin, and does not turn. That needs no root translation.
double UsualPose::Flatness(const Sample& sample, Role foot) const {
  constexpr double kLeastShinCosine = 0.8, kMostHigherM = 0.03, kTurnRadPerS = 0.4;
  const Rigid3d& ankle = sample.world[humanoid_[foot]];
  const Vector3d& knee = sample.world[humanoid_[AlongLimb(foot, -1)]].translation;
  const Vector3d& other =
      sample.world[humanoid_[foot == Role::kLeftFoot ? Role::kRightFoot : Role::kLeftFoot]].translation;
  if ((knee - ankle.translation).normalized().y() < kLeastShinCosine ||
      ankle.translation.y() > other.y() + kMostHigherM)
    return 0;
  return GaussianWeight(ankle.rotation.angularDistance(sample.world_soon_after[humanoid_[foot]].rotation) / soon_s_,
                        kTurnRadPerS);
}

Vector3d UsualPose::UpWhenFlat(Role foot, int joint, const Vector3d& guess) const {
  constexpr double kGuessShare = 0.002;
  Vector3d up = guess;
  // Narrowing in leaves out the frames on tiptoe.
  for (const double spread_rad : {ToRadians(25), ToRadians(8)}) {
    Vector3d sum = kGuessShare * std::ssize(samples_) * up;
    for (const Sample& sample : samples_) {
      const Vector3d seen = sample.world[joint].rotation.conjugate() * Vector3d::UnitY();
      sum += Flatness(sample, foot) * GaussianWeight((seen - up).norm(), spread_rad) * seen;
    }
    up = sum.normalized();
  }
  return up;
}

}  // namespace driftless
