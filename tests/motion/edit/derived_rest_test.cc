#include "motion/derived_rest.h"

#include "formats/import/suit_file.h"
#include "motion/rig/retargeter.h"
#include "motion/rig/rigged_clip.h"
#include "motion/survey.h"
#include "tests/motion/edit/sample_motions.h"
#include "tests/support/files.h"

namespace driftless {
namespace {

// The same motion with no rest frame, and every bone along `axis`, or against it on the right if `is_mirrored`.
SuitRecording WithBonesAlong(const Eigen::Vector3d& axis, bool is_mirrored, const SuitRecording& motion) {
  Skeleton skeleton = motion.clip.skeleton();
  const std::vector<Rigid3d> rest = WorldPoses(skeleton, motion.standing_pose);
  std::vector<Rigid3d> old_from_new(rest.size());
  for (int joint = 0; joint < std::ssize(rest); ++joint) {
    const Joint& own = skeleton.joints[joint];
    const Eigen::Vector3d bone =
        rest[joint].rotation *
        own.end_site.value_or(joint + 1 < std::ssize(rest) ? motion.standing_pose[joint + 1].translation : axis);
    // Square axes first, as riggers lay them.
    const Eigen::Quaterniond square =
        ShortestTurn(is_mirrored && own.name.starts_with("Right") ? Eigen::Vector3d(-axis) : axis, NearestAxis(bone));
    const bool is_square = joint == 0 || own.name.ends_with("Hand");
    old_from_new[joint].rotation = rest[joint].rotation.conjugate() *
                                   ShortestTurn(NearestAxis(bone), is_square ? NearestAxis(bone) : bone) * square;
  }
  const auto rewritten = [&](const Pose& pose, int joint) {
    const int parent = skeleton.joints[joint].parent;
    return (parent < 0 ? Rigid3d() : old_from_new[parent].Inverse()) * pose[joint] * old_from_new[joint];
  };
  for (int joint = 0; joint < std::ssize(rest); ++joint) {
    skeleton.joints[joint].offset = rewritten(motion.standing_pose, joint).translation;
    if (auto& end = skeleton.joints[joint].end_site) end = old_from_new[joint].Inverse() * *end;
  }
  Clip clip =
      Clip::OfFrames(skeleton, motion.clip.frame_time_s(), motion.clip.frame_count() - motion.first_motion_frame);
  for (int frame = 0; frame < clip.frame_count(); ++frame) {
    const Pose pose = PoseInFrame(motion.clip, motion.first_motion_frame + frame);
    for (int joint = 0; joint < std::ssize(rest); ++joint) clip.SetJoint(frame, joint, rewritten(pose, joint));
  }
  return MakeSuitRecording(clip, motion.humanoid, "along.bvh");
}

// The furthest that a joint is from its place in the source, once retargeted.
double MissOnto(const SuitRecording& target, const SuitRecording& source) {
  const RiggedClip theirs(target), ours(source, *theirs.rig());
  Retargeter retargeter(ours.rig(), theirs.rig());
  double worst = 0;
  Pose pose, recorded;
  for (int frame = source.first_motion_frame; frame < source.clip.frame_count(); frame += 5) {
    ours.GetPose(frame, pose);
    theirs.ToRecorded(retargeter.Map(pose), recorded);
    const std::vector<Rigid3d> is = WorldPoses(target.clip.skeleton(), recorded),
                               was = WorldPoses(source.clip.skeleton(), PoseInFrame(source.clip, frame));
    for (std::size_t joint = 0; joint < is.size(); ++joint)
      worst = std::max(worst, (is[joint].translation - was[joint].translation).norm());
  }
  return worst;
}

void ExpectRestsAlike(const SuitRecording& derived, const SuitRecording& truth, double tolerance_m) {
  const SharedRig ours = RiggedClip(derived).rig(), theirs = RiggedClip(truth).rig();
  for (const Role role : kAllRoles) {
    if (!truth.humanoid.Has(role)) continue;
    EXPECT_THAT(RestPosition(*ours, role), IsWithin(tolerance_m, RestPosition(*theirs, role))) << RoleName(role);
  }
  EXPECT_NEAR(derived.height_m, truth.height_m, tolerance_m / 2);
}

TEST(DerivedRest, IsTheTrueTPoseForBonesAlongAnyAxis) {
  const SuitRecording walk = Striding(SampleSkeleton(), 2);
  const RiggedClip truth(walk);
  Pose expected, actual;
  truth.GetPose(20, expected);
  for (int index = 0; index < 12; ++index) {
    SCOPED_TRACE(index);
    const SuitRecording along =
        WithBonesAlong((index % 2 == 0 ? 1 : -1) * Eigen::Vector3d::Unit(index / 4), index / 2 % 2 == 0, walk);
    ExpectRestsAlike(along, walk, 0.015);
    RiggedClip(along).GetPose(20, actual);  // Twists show only here.
    for (const Role role : kAllRoles)
      EXPECT_LT(actual[walk.humanoid[role]].rotation.angularDistance(expected[walk.humanoid[role]].rotation), 0.04)
          << RoleName(role);
  }
}

TEST(DerivedRest, IsNearTheTrueOneOfRealTakes) {
  DRIFTLESS_SKIP_WITHOUT_SHARED("takes");
  for (const char* file : {"takes/jumps/suit.bvh", "takes/all-fours/suit.bvh", "captures/rokoko/Walking_1.bvh"}) {
    SCOPED_TRACE(file);
    const SuitRecording truth = LoadSuitRecording(SharedPath(file));
    const SuitRecording along = WithBonesAlong(Eigen::Vector3d::UnitY(), true, truth);
    ExpectRestsAlike(along, truth, 0.08);
    EXPECT_LT(MissOnto(truth, along), 0.001);
  }
}

TEST(DerivedRest, TheSameBodyKeepsItsPlacesAsSourceAndAsTarget) {
  DRIFTLESS_SKIP_WITHOUT_SHARED("rigs");
  const SuitRecording plain = LoadSuitRecording(SharedPath("rigs/plain.bvh")),
                      along = LoadSuitRecording(SharedPath("rigs/bones-along-x.bvh"));
  EXPECT_LT(MissOnto(plain, along), 0.001);
  EXPECT_LT(MissOnto(along, plain), 0.001);
}

TEST(DerivedRest, AnotherBodyLendsNoRestPose) {
  const SuitRecording walk = Striding(SampleSkeleton(), 0.1);
  Skeleton stooped = SampleSkeleton();
  stooped.joints[JointNamed(stooped, "Neck")].offset += Eigen::Vector3d(0, 0.01, 0.04);
  EXPECT_THAT(RestPosition(*RiggedClip(walk, *MakeRig(stooped)).rig(), Role::kHead),
              IsWithin(1e-9, RestPosition(*RiggedClip(walk).rig(), Role::kHead)));
}

}  // namespace
}  // namespace driftless
