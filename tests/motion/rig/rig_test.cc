#include <functional>

#include "motion/rig/rig_keeper.h"
#include "tests/motion/rig/sample_rigs.h"

namespace driftless {
namespace {

TEST(RigTest, StandsOnTheFloorWithAllChannels) {
  Skeleton skeleton = SampleSkeleton();
  skeleton.joints[0].offset = {3, 0, -2};
  const SharedRig rig = MakeRig(skeleton);
  EXPECT_THAT(RestPosition(*rig, Role::kHips), IsWithin(1e-9, Eigen::Vector3d(0, 0.94, 0)));
  EXPECT_NEAR(rig->height_m, kPersonHeightM, 1e-9);
  for (const Joint& joint : rig->skeleton.joints) EXPECT_EQ(joint.channels.size(), 6);
  const SuitRecording recording = AsRecording(*rig);
  EXPECT_EQ(recording.clip.frame_count(), 0);
  EXPECT_EQ(recording.height_m, rig->height_m);
  EXPECT_EQ(recording.standing_pose.size(), skeleton.joints.size());
}

TEST(RigTest, RefusesWhatIsNoPerson) {
  const auto expect_refusal = [](const std::string& clause, const std::function<void(Skeleton&)>& damage) {
    Skeleton skeleton = SampleSkeleton();
    damage(skeleton);
    EXPECT_THAT([&] { MakeRig(skeleton); }, testing::ThrowsMessage<InputError>(testing::HasSubstr(clause)));
  };
  const auto named = [](Skeleton& skeleton, const char* name) -> Joint& {
    return skeleton.joints[JointNamed(skeleton, name)];
  };
  const auto turned = [](double degrees, const Eigen::Vector3d& axis) {
    return [=](Skeleton& skeleton) {
      for (Joint& joint : skeleton.joints) joint.offset = TurnDegrees(degrees, axis) * joint.offset;
    };
  };
  expect_refusal("no joint known as hips", [](Skeleton& s) { s.joints.clear(); });
  expect_refusal("no joint known as left_foot", [&](Skeleton& s) { named(s, "LeftFoot").name = "x"; });
  expect_refusal("more than 256", [](Skeleton& s) { s.joints.resize(257, {.parent = 0}); });
  expect_refusal("one tree", [](Skeleton& s) { s.joints[3].parent = 3; });
  expect_refusal("one tree", [](Skeleton& s) { s.joints[3].parent = -1; });
  expect_refusal("between 0 and 3 m", [](Skeleton& s) { s.joints[3].offset.x() = NAN; });
  expect_refusal("legs are 0.168 m", [](Skeleton& s) { s = SampleSkeleton(0.2); });
  expect_refusal("legs are 2.52 m", [](Skeleton& s) { s = SampleSkeleton(3); });
  expect_refusal("m tall", [&](Skeleton& s) { named(s, "Neck").offset.y() = 2; });
  expect_refusal("upright", turned(90, Eigen::Vector3d::UnitX()));
  expect_refusal("T-pose", turned(180, Eigen::Vector3d::UnitY()));
  expect_refusal("one place", [&](Skeleton& s) { named(s, "LeftHand").offset.setZero(); });
  expect_refusal("not the hips", [](Skeleton& s) {
    for (Joint& joint : s.joints) ++joint.parent;
    s.joints.insert(s.joints.begin(), Joint{.name = "Reference"});
  });
}

TEST(RigKeeperTest, ScalesEndSitesWithTheLegs) {
  RigKeeper keeper(SampleSkeleton());
  EXPECT_NEAR(keeper.RigFor(SampleActor(1, SampleRig(0.9)).pose)->height_m, 0.9 * kPersonHeightM, 1e-9);
}

TEST(RigKeeperTest, KeepsItsRigThroughWobbleAndCorruptPoses) {
  RigKeeper keeper(SampleSkeleton());
  const ActorPose actor = SampleActor();
  const SharedRig rig = keeper.RigFor(actor.pose);
  for (int frame = 0; frame < 1000; ++frame) {
    Pose pose = actor.pose;
    for (const Role role : {Role::kLeftLowerLeg, Role::kLeftFoot, Role::kRightLowerLeg, Role::kRightFoot}) {
      pose[rig->humanoid[role]].translation.y() += 0.037 * std::sin(frame / 50.0);
    }
    if (frame % 7 == 0) pose = ZeroPose(SampleSkeleton(frame % 2 == 0 ? 1.2 : 0.0));
    ASSERT_EQ(keeper.RigFor(pose), rig) << frame;
  }
}

TEST(RigKeeperTest, FollowsAnotherActorOnce) {
  RigKeeper keeper(SampleSkeleton());
  const SharedRig first = keeper.RigFor(ZeroPose(SampleSkeleton()));
  const Pose taller = ZeroPose(SampleSkeleton(1.03));
  for (int pose = 1; pose < RigKeeper::kPosesToChange; ++pose) ASSERT_EQ(keeper.RigFor(taller), first);
  const SharedRig second = keeper.RigFor(taller);
  EXPECT_NEAR(second->height_m, 1.03 * kPersonHeightM, 1e-9);
  for (int pose = 0; pose < 100; ++pose) ASSERT_EQ(keeper.RigFor(taller), second);
}

TEST(RigKeeperTest, RecoversFromABadFirstPose) {
  RigKeeper keeper(SampleSkeleton());
  EXPECT_THROW(keeper.RigFor(ZeroPose(SampleSkeleton(0))), InputError);
  EXPECT_NEAR(keeper.RigFor(ZeroPose(SampleSkeleton()))->height_m, kPersonHeightM, 1e-9);
}

}  // namespace
}  // namespace driftless
