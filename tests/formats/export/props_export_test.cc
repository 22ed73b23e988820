#include "formats/export/export.h"
#include "formats/import/suit_file.h"
#include "motion/edit/mirror.h"
#include "motion/edit/timing.h"
#include "motion/rig/rigged_clip.h"
#include "tests/formats/export/dancer.h"
#include "tests/formats/export/hero.h"
#include "tests/formats/fbx_writer/scene_readers.h"
#include "tests/motion/edit/sample_motions.h"
#include "tests/motion/rig/sample_props.h"

namespace driftless {
namespace {

class PropsExport : public testing::Test {
 protected:
  // It is called as a joint is.
  static PropTrack Sword(int frames) { return {"Left Toe", std::vector(frames, GripsOf(WithSword(SampleActor()))[0])}; }

  static Delivery Walk() {
    Delivery delivery{"walk", {Striding(SampleSkeleton(1, false), 0.5)}};
    delivery.motion.props = {Sword(delivery.motion.body.clip.frame_count())};
    return delivery;
  }

  std::filesystem::path Write(Delivery delivery, const std::string& name) {
    OutputFile file(folder_ / name);
    Export(std::move(delivery), file);
    file.Commit();
    return file.path();
  }

  static Rigid3d InHand(const EditedMotion& motion, int frame, Role hand) {
    const RiggedClip rigged(motion.body);
    ActorPose actor{.rig = rigged.rig()};
    rigged.GetPose(frame, actor.pose);
    return WorldFromJoint(actor, hand).Inverse() *
           PlaceGrip(*actor.rig, actor.pose, motion.props.at(0).grips.at(frame));
  }

  ScratchFolder folder_;
};

TEST_F(PropsExport, ComeBackFromABvhAndTakeNoRole) {
  const Delivery walk = Walk();
  EditedMotion motion{LoadSuitRecording(Write(walk, "walk.bvh"))};
  EXPECT_EQ(motion.body.clip.skeleton().joints.back().name, "Left_Toe_prop");
  EXPECT_THAT(motion.body.humanoid.joints, testing::Each(testing::Lt(std::ssize(walk.motion.body.standing_pose))));
  motion.props = TakePropJoints(motion.body);
  EXPECT_EQ(motion.body.clip.skeleton().joints.size(), walk.motion.body.standing_pose.size());
  EXPECT_THAT(InHand(motion, 20, Role::kRightHand), IsPlacedAs(RightHandFromSword()));
}

TEST_F(PropsExport, ComeBackFromAnFbxThatIsEditedAgain) {
  std::filesystem::path path = Write(Walk(), "walk.fbx");
  for (const char* next : {"again.fbx", "again.glb"}) {
    MotionFile file = ReadMotionFile(path, std::nullopt, std::nullopt);
    Delivery delivery{"walk", {TakeRecording(file)}};
    delivery.motion.props = TakePropJoints(delivery.motion.body);
    ASSERT_THAT(delivery.motion.props, testing::ElementsAre(testing::Field(&PropTrack::name, "Left_Toe")));
    EXPECT_THAT(InHand(delivery.motion, 20, Role::kRightHand), IsPlacedAs(RightHandFromSword()));
    delivery.character =
        std::make_shared<const CharacterFile>(CharacterFile{CharacterOf(delivery.motion.body), file.rigged});
    path = Write(delivery, next);
  }
}

TEST_F(PropsExport, FollowEdits) {
  EditedMotion motion = Walk().motion;
  motion.props[0].grips[20] = motion.props[0].grips[21] = MirroredGrip(motion.props[0].grips[20]);
  AddRestFrame(motion);
  DropRestFrame(motion);
  const auto slow = [](const Clip& clip) { return Resample(clip, clip.frame_time_s() / 2); };
  ChangeTiming(slow(motion.body.clip), slow, motion);
  motion.body.clip = Mirror(motion.body);
  MirrorProps(motion.props);
  EXPECT_THAT(InHand(motion, 41, Role::kRightHand), IsPlacedAs(RightHandFromSword()));
  EXPECT_THAT(InHand(motion, 10, Role::kLeftHand).translation, IsWithin(1e-3, Eigen::Vector3d(0.08, -0.03, 0.02)));

  EditedMotion joined = Walk().motion, looped = motion;
  JoinProps({10, 31}, 2, motion.props, joined);
  EXPECT_THAT(InHand(joined, 5, Role::kRightHand), IsPlacedAs(RightHandFromSword()));
  EXPECT_THAT(InHand(joined, 15, Role::kLeftHand), IsPlacedAs(InHand(motion, 10, Role::kLeftHand)));
  LoopProps({50, 30}, 2, looped);
  EXPECT_THAT(InHand(looped, 31, Role::kRightHand), IsPlacedAs(RightHandFromSword()));
}

TEST_F(PropsExport, AreNodesInTheHandOfTheBodyOrACharacter) {
  const auto hero =
      std::make_shared<const CharacterFile>(LoadCharacter(folder_.Write("hero.vrm", AsGlb(HeroVrm(0))), std::nullopt));
  for (const std::string name : {"body.glb", "body.fbx", "hero.glb", "hero.fbx"}) {
    Delivery delivery = Walk();
    if (name.starts_with("hero")) PutOnCharacter(hero, name, delivery);
    const SeenScene seen = SeeInThree({Write(delivery, name)})[0];
    for (const int frame : {0, 13, 29}) {
      EXPECT_NEAR((seen.nodes.at("Left_Toe_prop").at(frame) - seen.nodes.at("RightHand").at(frame)).norm(),
                  RightHandFromSword().translation.norm(), 0.002)
          << name;
    }
  }
}

TEST_F(PropsExport, AreColumnsAndMarkers) {
  const Dancer dancer;
  SolvedActor solved = dancer.actor();
  solved.props = {Sword(solved.clip.frame_count())};
  EXPECT_THAT(ReadBytes(Write(DeliveryOf(solved), "dance.csv")), testing::HasSubstr(",Left_Toe_prop.qw"));
  EXPECT_THAT(ReadBytes(Write(DeliveryOf(solved), "dance.trc")), testing::HasSubstr("\tLeft_Toe_prop\t"));
}

}  // namespace
}  // namespace driftless
