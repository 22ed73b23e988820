#include "motion/rig/rig_mapper.h"

#include "motion/joint_names.h"
#include "motion/rig/body_chains.h"
#include "tests/motion/rig/sample_rigs.h"

namespace driftless {
namespace {

// Adds a joint along the bone that ends at `child`.
Skeleton WithJointBefore(Skeleton skeleton, std::string_view child, const std::string& name, double share = 0.5) {
  const int index = JointNamed(skeleton, child);
  const Joint added{name, skeleton.joints[index].parent, share * skeleton.joints[index].offset};
  for (Joint& joint : skeleton.joints) joint.parent += joint.parent >= index ? 1 : 0;
  skeleton.joints[index].parent = index;
  skeleton.joints[index].offset *= 1 - share;
  skeleton.joints.insert(skeleton.joints.begin() + index, added);
  return skeleton;
}

Skeleton RicherSkeleton(double scale) {
  Skeleton skeleton = WithJointBefore(SampleSkeleton(scale), "Spine1", "Belly");
  skeleton = WithJointBefore(skeleton, "Spine2", "Ribs");
  skeleton = WithJointBefore(skeleton, "Head", "Neck1");
  skeleton = WithJointBefore(skeleton, "LeftHand", "LeftTwist");
  return WithJointBefore(skeleton, "LeftHandRing1", "LeftInHandRing", 0.3);
}

void ExpectSameJointsInPlace(const ActorPose& actor, const ActorPose& shown) {
  for (const Joint& joint : actor.rig->skeleton.joints) {
    EXPECT_THAT(WorldFromJoint(shown, joint.name), IsPlacedAs(WorldFromJoint(actor, joint.name))) << joint.name;
  }
}

ActorPose ShowOn(const ActorPose& actor, const Skeleton& layout) {
  RigMapper mapper(actor.rig, layout);
  mapper.Map(actor.pose);
  return {.rig = MakeRig(mapper.skeleton()), .pose = mapper.parent_from_joint()};
}

TEST(RigMapperTest, AddedJointsLieOnTheBonesAndComeOffAgain) {
  const ActorPose actor = SampleActor();
  const ActorPose richer = ShowOn(actor, RicherSkeleton(1.2));
  ExpectSameJointsInPlace(actor, richer);
  EXPECT_THAT(WorldFromJoint(richer, "LeftTwist").translation,
              IsWithin(1e-9, Eigen::Vector3d(WorldFromJoint(actor, "LeftForeArm") * Eigen::Vector3d(0.125, 0, 0))));
  // A receiver that reads only rotations sees the same.
  for (std::size_t joint = 1; joint < richer.pose.size(); ++joint) {
    EXPECT_THAT(richer.pose[joint].translation, IsWithin(1e-9, richer.rig->skeleton.joints[joint].offset));
  }
  EXPECT_NEAR(richer.rig->height_m, actor.rig->height_m, 1e-9);
  ExpectSameJointsInPlace(actor, ShowOn(richer, SampleSkeleton(0.8)));
}

TEST(RigMapperTest, DroppedJointsLeaveTheOthersInPlace) {
  const ActorPose actor = SampleActor(2, MakeRig(RicherSkeleton(1)));
  ExpectSameJointsInPlace(ShowOn(actor, SampleSkeleton()), actor);
  EXPECT_THAT(RigMapper(actor.rig, SampleSkeleton()).Dropped(),
              testing::UnorderedElementsAre("Belly", "Ribs", "Neck1", "LeftTwist", "LeftInHandRing"));
}

TEST(RigMapperTest, TheSameHierarchyMapsOneToOneWhateverTheNames) {
  Skeleton layout = RicherSkeleton(1.1);
  layout.joints[JointNamed(layout, "LeftTwist")].name = "roll";
  const RigMapper mapper(MakeRig(RicherSkeleton(1)), layout);
  for (int joint = 0; joint < std::ssize(layout.joints); ++joint) EXPECT_EQ(mapper.SourceOf(joint), joint);
}

TEST(RigMapperTest, GivesASimplePersonShouldersToesAndFingers) {
  const ActorPose actor = SampleActor(3, MakeRig(PersonSkeleton()));
  const ActorPose shown = ShowOn(actor, SampleSkeleton(1.3));
  EXPECT_THAT(WorldFromJoint(shown, "Spine2"), IsPlacedAs(WorldFromJoint(actor, "Spine")));
  EXPECT_THAT(WorldFromJoint(shown, "RightHandIndex1"),
              IsPlacedAs(WorldFromJoint(actor, "RightHand") * Rigid3d{.translation = {-0.09, 0, 0.03}}));
  EXPECT_NEAR(shown.rig->height_m, kPersonHeightM, 1e-9);
  EXPECT_FALSE(HasFingers(*actor.rig));
  EXPECT_TRUE(HasFingers(*shown.rig));
}

// The names in the slots of the left index finger, for a hand with these joints.
std::vector<std::string> IndexFingerOf(std::string_view outline, double first_m = 0.09) {
  Skeleton skeleton = PersonSkeleton();
  const int first = skeleton.joints.size();
  for (Joint joint : SkeletonFromOutline(outline).joints) {
    joint.offset.x() = joint.parent < 0 ? first_m : 0.04;
    joint.parent = joint.parent < 0 ? JointNamed(skeleton, "LeftHand") : first + joint.parent;
    skeleton.joints.push_back(joint);
  }
  std::vector<std::string> names;
  for (const BodyChains chains = FindBodyChains(skeleton, RecognizeRoles(skeleton));
       const int joint : chains.sides[0].fingers[1]) {
    names.push_back(joint < 0 ? "" : skeleton.joints[joint].name);
  }
  return names;
}

TEST(BodyChainsTest, KnowsEachVendorsPhalanges) {
  using testing::ElementsAre;
  EXPECT_THAT(IndexFingerOf("m:Index1(m:Index2(m:Index3(m:Index4)))"),
              ElementsAre("", "m:Index1", "m:Index2", "m:Index3", "m:Index4"));
  EXPECT_THAT(IndexFingerOf("Index0(Index1(Index2(Index3)))", 0.03),
              ElementsAre("Index0", "Index1", "Index2", "Index3", ""));
  EXPECT_THAT(IndexFingerOf("InHandIndex(Index1(Index2(Index3)))"),
              ElementsAre("InHandIndex", "Index1", "Index2", "Index3", ""));
  EXPECT_THAT(IndexFingerOf("Carpus(FirstMC,SecondMC(SecondPP(SecondMP(SecondDP))))"),
              ElementsAre("SecondMC", "SecondPP", "SecondMP", "SecondDP", ""));
  EXPECT_THAT(IndexFingerOf("IndexProximal(IndexMiddle)"), ElementsAre("", "IndexProximal", "IndexMiddle", "", ""));
  EXPECT_THAT(IndexFingerOf("Finger0(Finger01),Finger1(Finger11(Finger12))"),
              ElementsAre("", "Finger1", "Finger11", "Finger12", ""));
  EXPECT_THAT(IndexFingerOf("Finger1Metacarpal,Finger2Metacarpal(Finger2Proximal)"),
              ElementsAre("Finger2Metacarpal", "Finger2Proximal", "", "", ""));
}

TEST(BodyChainsTest, FindsEyesAndJawButNotEyelids) {
  Skeleton skeleton = PersonSkeleton();
  const int head = JointNamed(skeleton, "Head");
  for (const auto& [name, x] : {std::pair{"eyelid.R", -0.03}, {"eye.R", -0.03}, {"eye.L", 0.03}, {"jaw", 0.0}}) {
    skeleton.joints.push_back({name, head, {x, 0, 0.05}});
  }
  const BodyChains chains = FindBodyChains(skeleton, RecognizeRoles(skeleton));
  EXPECT_EQ(chains.sides[0].eye, JointNamed(skeleton, "eye.L"));
  EXPECT_EQ(chains.sides[1].eye, JointNamed(skeleton, "eye.R"));
  EXPECT_EQ(chains.jaw, JointNamed(skeleton, "jaw"));
}

}  // namespace
}  // namespace driftless
