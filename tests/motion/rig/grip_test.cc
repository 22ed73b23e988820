#include "motion/rig/grip.h"

#include "motion/rig/held_pose.h"
#include "tests/motion/rig/sample_props.h"

namespace driftless {
namespace {

TEST(Grip, KeepsAPropInTheHandOfAnotherPoseAndSize) {
  const std::vector<Grip> grips = GripsOf(WithSword(SampleActor()));
  ActorPose other = WithSword(SampleActor(2, SampleRig(0.8, false)));
  PlaceProps(grips, other);
  EXPECT_THAT(PropInRightHand(other), IsPlacedAs(RightHandFromSword(0.8)));
}

TEST(Grip, GivesAFarPropTheTravelAndHeadingButNotTheTilt) {
  ActorPose actor = SampleActor();
  const Rigid3d chair{RotationBy({0.2, 0.4, 0}), {4, 0.4, 3}}, move{HeadingRotation(2), {1, 0, -2}};
  const Grip grip = GripOf(*actor.rig, actor.pose, chair);
  actor.pose[0].rotation = RotationBy({0.1, 0, 0.05}) * actor.pose[0].rotation;
  actor.pose[0].translation.y() += 0.05;
  actor.pose[0] = move * actor.pose[0];
  EXPECT_THAT(PlaceGrip(*actor.rig, actor.pose, grip), IsPlacedAs(move * chair));
}

TEST(Grip, NeverJumpsOnTheWayFromHandToHand) {
  const ActorPose actor = SampleActor(), other = SampleActor(2);
  const Rigid3d to = WorldFromJoint(actor, Role::kLeftHand), from = WorldFromJoint(actor, Role::kRightHand);
  ActorPose corrected = actor;
  BlendTowards(other.pose, 0.2, corrected.pose);
  std::optional<Eigen::Vector3d> last;
  for (int step = 0; step <= 2000; ++step) {
    Rigid3d prop = from;
    BlendTowards(to, step / 2000.0, prop);
    const Grip grip = GripOf(*actor.rig, actor.pose, prop);
    ASSERT_THAT(PlaceGrip(*actor.rig, actor.pose, grip), IsPlacedAs(prop));
    const Eigen::Vector3d place = PlaceGrip(*actor.rig, corrected.pose, grip).translation;
    ASSERT_THAT(place, IsWithin(0.005, last.value_or(place))) << step;
    last = place;
  }
}

TEST(HeldPose, HoldsTheJointsThatAPoseLacks) {
  const ActorPose gloved = SampleActor(), bare = SampleActor(2, SampleRig(1, false));
  HeldPose held(WithJointsOf(bare.rig, *gloved.rig));
  ASSERT_EQ(held.pose().size(), gloved.pose.size());
  EXPECT_EQ(WithJointsOf(held.rig(), *gloved.rig), held.rig());
  held.Take(gloved.rig, gloved.pose);
  held.Take(bare.rig, bare.pose);
  const ActorPose whole{.rig = held.rig(), .pose = held.pose()};
  ExpectSameBody(whole, bare);
  const auto finger = [](const ActorPose& actor) {
    return WorldFromJoint(actor, "LeftHand").Inverse() * WorldFromJoint(actor, "LeftHandRing3");
  };
  EXPECT_THAT(finger(whole), IsPlacedAs(finger(gloved)));
}

}  // namespace
}  // namespace driftless
