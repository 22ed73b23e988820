#include "motion/edit/retarget.h"

#include "formats/import/character_file.h"
#include "formats/import/suit_file.h"
#include "motion/edit/timing.h"
#include "tests/motion/edit/sample_motions.h"
#include "tests/support/files.h"

namespace driftless {
namespace {

using enum Role;

// With long shins, short thighs, wide hips and short arms, which hang in an A-pose.
Character Stocky() {
  Skeleton skeleton = SampleSkeleton(0.8);
  for (Joint& joint : skeleton.joints) {
    if (joint.name.ends_with("UpLeg")) joint.offset.x() *= 1.6;
    if (joint.name.ends_with("tLeg")) joint.offset *= 0.8;
    if (joint.name.ends_with("Foot")) joint.offset *= 1.15;
    if (joint.name.ends_with("ForeArm") || joint.name.ends_with("Hand"))
      joint.offset = 0.9 * joint.offset.norm() * Eigen::Vector3d(joint.offset.x() > 0 ? 1 : -1, -1, 0).normalized();
  }
  return CharacterOf(Animate(skeleton, 0, [](double, Pose&) {}));
}

double Legs(const SuitRecording& motion) { return RestLegLength(motion.clip.skeleton(), motion.humanoid); }

TEST(Retarget, ScalesTheTravelAndKeepsFeetAndDirections) {
  const SuitRecording walk = Striding(PersonSkeleton(), 3), result = Retarget(walk, Stocky());
  const auto travel = [](const SuitRecording& of) { return (PlaceOf(of, 180, kHips) - PlaceOf(of, 0, kHips)).z(); };
  EXPECT_NEAR(travel(result) / travel(walk), Legs(result) / Legs(walk), 1e-3);
  EXPECT_LT(Skate(result, walk), Skate(walk, walk) + 0.002);
  EXPECT_NEAR(LowestSole(result), 0, 0.002);
  const auto arm = [](const SuitRecording& of) {
    return (PlaceOf(of, 50, kLeftHand) - PlaceOf(of, 50, kLeftUpperArm)).normalized().eval();
  };
  EXPECT_THAT(arm(result), IsWithin(1e-3, arm(walk)));
}

TEST(Retarget, HandsOnTheFloorStayThere) {
  const SuitRecording handstand = Animate(PersonSkeleton(), 1, [](double time_s, Pose& pose) {
    pose[0] = {TurnDegrees(180, Eigen::Vector3d::UnitZ()), {0, 1.03, 0.1 * time_s}};
    for (const auto& [joint, sign] : {std::pair(4, 1), std::pair(7, -1)}) {
      pose[joint].rotation = TurnDegrees(90 * sign, Eigen::Vector3d::UnitZ());
      pose[joint + 1].rotation = TurnDegrees(-30 * sign, Eigen::Vector3d::UnitY());
    }
  });
  const SuitRecording result = Retarget(handstand, Stocky());
  for (const Role hand : {kLeftHand, kRightHand})
    EXPECT_THAT(PlaceOf(result, 30, hand),
                IsWithin(0.005, Legs(result) / Legs(handstand) * PlaceOf(handstand, 30, hand)));
}

TEST(Retarget, OntoTheSameSkeletonChangesNothing) {
  const SuitRecording walk = Striding(SampleSkeleton(), 1);
  EXPECT_LT(WorstMiss(Retarget(walk, CharacterOf(walk)).clip, walk.clip), 1e-6);
  DRIFTLESS_SKIP_WITHOUT_SHARED("captures");
  for (const char* file :
       {"mocopi/jump.bvh", "rokoko/Walking_1.bvh", "xsens/test_mocap.bvh", "neuron/axis_neuron_nodisp.bvh"}) {
    SuitRecording motion = LoadSuitRecording(SharedPath("captures") / file);
    motion.clip =
        motion.clip.Slice(std::exchange(motion.first_motion_frame, 0), std::min(motion.clip.frame_count(), 200));
    EXPECT_LT(WorstMiss(Retarget(motion, LoadCharacter(SharedPath("captures") / file, {})).clip, motion.clip), 1e-5)
        << file;
  }
}

TEST(RootMotion, CarriesTheTravelAndHeadingAndMovesNothingElse) {
  const SuitRecording circling = Animate(PersonSkeleton(), 4, [](double time_s, Pose& pose) {
    pose[0] = Rigid3d{HeadingRotation(time_s)} * Rigid3d{.translation = {-2, 0.9 + 0.1 * std::sin(9 * time_s), 0}};
  });
  const SuitRecording rooted = AddRootMotion(circling);
  EXPECT_LT(WorstMiss(circling.clip, rooted.clip), 1e-9);
  EXPECT_EQ(rooted.clip.skeleton().joints[0].name, "root");
  const Eigen::Vector3d hips = PlaceOf(circling, 120, kHips);
  EXPECT_THAT(rooted.clip.GetJoint(120, 0), IsPlacedAs(Rigid3d{HeadingRotation(2), {hips.x(), 0, hips.z()}}));
  EXPECT_EQ(AddRootMotion(rooted).clip.skeleton().joints.size(), rooted.clip.skeleton().joints.size());
}

}  // namespace
}  // namespace driftless
