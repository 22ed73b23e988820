#include "motion/edit/retarget.h"

#include <algorithm>

#include "motion/edit/timing.h"
#include "motion/feet/foot_lock.h"
#include "motion/figure.h"
#include "motion/gaussian.h"
#include "motion/rig/retargeter.h"
#include "motion/skeleton.h"

namespace driftless {
namespace {

// The line across the hips and shoulders, smoothed so that the root neither sways with a stride nor flips in a
// cartwheel.
std::vector<double> HeadingsRad(const SuitRecording& motion) {
  using enum Role;
  constexpr double kSmoothingS = 0.3;
  std::vector<Eigen::Vector3d> lefts;
  Pose pose;
  for (int frame = 0; frame < motion.clip.frame_count(); ++frame) {
    motion.clip.GetPose(frame, pose);
    const Figure figure(motion.clip.skeleton(), motion.humanoid, pose);
    lefts.emplace_back(figure[kLeftUpperLeg] - figure[kRightUpperLeg] + figure[kLeftUpperArm] - figure[kRightUpperArm]);
  }
  std::vector<double> headings;
  for (const Eigen::Vector3d& left : GaussianSmooth(lefts, kSmoothingS / motion.clip.frame_time_s()))
    headings.push_back(std::atan2(-left.z(), left.x()));
  return headings;
}

// The height on which the soles mostly rest. A suit may have the floor some way off, and only one that is higher may be
// a step.
double FloorLevel(const RiggedClip& source, const Footings& footings) {
  constexpr double kSameLevelM = 0.06;
  const std::array soles = {Sole(*source.rig(), Role::kLeftFoot), Sole(*source.rig(), Role::kRightFoot)};
  std::vector<double> heights;
  Pose pose;
  for (int frame = 0; frame < std::ssize(footings[0]); ++frame) {
    source.GetPose(frame, pose);
    const std::vector<Rigid3d> world = WorldPoses(source.rig()->skeleton, pose);
    for (const int side : {0, 1}) {
      const int ankle = source.rig()->humanoid[side == 0 ? Role::kLeftFoot : Role::kRightFoot];
      if (footings[side][frame].rest > 0.5) heights.push_back(world[ankle].translation.y() - soles[side].Depth(world));
    }
  }
  if (heights.empty()) return 0;
  std::ranges::sort(heights);
  heights.erase(std::ranges::upper_bound(heights, heights[heights.size() / 10] + kSameLevelM), heights.end());
  const double level = heights[heights.size() * 3 / 4];  // Toes that a suit does not bend dip below it.
  return level < kSameLevelM ? level : 0;
}

}  // namespace

SuitRecording Retarget(const SuitRecording& motion, const Character& character) {
  const RiggedClip target(character.recording), source(motion, *target.rig());
  Retargeter retargeter(source.rig(), PersonSizedRigOf(character));
  // Only a mesh tells where the soles really are.
  const bool has_soles = !retargeter.target()->feet[0].empty();
  const Footings footings = has_soles ? FindFootings(motion.clip, motion) : Footings();
  const double floor_y = FloorLevel(source, footings);
  SuitRecording result = character.recording;
  result.first_motion_frame = 0;
  const int count = CheckedFrameCount(Clip::OfFrames(result.clip.skeleton(), 1, 1), motion.clip.frame_count());
  result.clip = Clip::OfFrames(result.clip.skeleton(), motion.clip.frame_time_s(), count);
  Pose pose, recorded;
  for (int frame = 0; frame < count; ++frame) {
    source.GetPose(frame, pose);
    pose[0].translation.y() -= floor_y;
    const auto rests =
        has_soles ? std::array{footings[0][frame].rest, footings[1][frame].rest} : std::array<double, 2>{};
    target.ToRecorded(retargeter.Map(pose, rests), recorded);
    result.clip.SetPose(frame, recorded);
  }
  return result;
}

bool HasRootMotion(const SuitRecording& motion) {
  const int hips = motion.humanoid[Role::kHips];
  if (hips == 0 || motion.clip.skeleton().joints[hips].channels.size() < 6) return false;
  for (int frame = 1; frame < motion.clip.frame_count(); ++frame) {
    if (motion.clip.GetJoint(frame, 0).translation != motion.clip.GetJoint(0, 0).translation) return true;
  }
  return false;
}

SuitRecording AddRootMotion(const SuitRecording& motion) {
  SuitRecording result = CharacterOf(motion).recording;
  Skeleton skeleton = motion.clip.skeleton();
  const int added = motion.humanoid[Role::kHips] == 0 ? 1 : 0;
  for (Joint& joint : skeleton.joints) joint.parent += added;
  for (int& joint : result.humanoid.joints) joint += joint == Humanoid::kAbsent ? 0 : added;
  skeleton.joints.insert(skeleton.joints.begin(), added, {.name = "root"});
  result.standing_pose.insert(result.standing_pose.begin(), added, Rigid3d());
  if (added == 1) {
    // The new bone gives way to one of the same name, as mocopi calls its hips.
    if (std::ranges::count(skeleton.joints, "root", &Joint::name) > 1) skeleton.joints[0].name = "root_motion";
    MakeNamesUnique(skeleton);
  }
  const int hips = result.humanoid[Role::kHips];
  for (const int joint : {0, hips}) CompleteChannels(skeleton.joints[joint]);

  result.clip = Clip::OfFrames(skeleton, motion.clip.frame_time_s(), motion.clip.frame_count());
  const std::vector<double> headings = HeadingsRad(motion);
  Pose pose;
  for (int frame = 0; frame < motion.clip.frame_count(); ++frame) {
    motion.clip.GetPose(frame, pose);
    pose.insert(pose.begin(), added, Rigid3d());
    const Rigid3d world_from_hips = WorldPose(skeleton, pose, hips);
    pose[0] = {HeadingRotation(headings[frame]) * result.standing_pose[0].rotation,
               world_from_hips.translation.cwiseProduct(Eigen::Vector3d(1, 0, 1))};
    pose[hips] = WorldPose(skeleton, pose, skeleton.joints[hips].parent).Inverse() * world_from_hips;
    result.clip.SetPose(frame, pose);
  }
  return result;
}

}  // namespace driftless
