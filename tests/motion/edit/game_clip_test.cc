#include "formats/import/suit_file.h"
#include "motion/edit/carrier.h"
#include "motion/edit/cartoon.h"
#include "motion/edit/cycle.h"
#include "motion/edit/join.h"
#include "motion/edit/mirror.h"
#include "motion/edit/retarget.h"
#include "motion/edit/springs.h"
#include "motion/edit/travel.h"
#include "motion/joint_pairs.h"
#include "tests/motion/edit/sample_motions.h"
#include "tests/support/files.h"

namespace driftless {
namespace {

using Eigen::Vector3d;
using enum Role;

SuitRecording Playing(SuitRecording motion, Clip clip) {
  motion.clip = std::move(clip);
  return motion;
}

// Striding with a sway of 3 cm, from elsewhere and on a bend.
SuitRecording Strolling(double seconds, double bend_rad_per_s, const Skeleton& skeleton = PersonSkeleton()) {
  SuitRecording walk = Striding(skeleton, seconds);
  Vector3d place(2, 0, -3);
  for (int frame = 0; frame < walk.clip.frame_count(); ++frame) {
    const double time_s = frame / 60.0;
    const Eigen::Quaterniond heading = HeadingRotation(1 + bend_rad_per_s * time_s);
    const Vector3d sway(0.03 * std::sin(2 * std::numbers::pi * time_s), walk.clip.GetJoint(frame, 0).translation.y(),
                        0);
    walk.clip.SetJoint(frame, 0, {heading, place + heading * sway});
    place += heading * Vector3d(0, 0, 0.01);
  }
  return walk;
}

enum class Rigging { kPlain, kRootMotion, kStillRoot, kFixedHips, kTurnedAxes };

// The same motion in the world, on another kind of skeleton.
SuitRecording Rigged(const SuitRecording& motion, Rigging rigging) {
  if (rigging == Rigging::kPlain) return motion;
  SuitRecording rooted = AddRootMotion(motion);
  if (rigging == Rigging::kRootMotion) return rooted;
  Skeleton skeleton = rooted.clip.skeleton();
  if (rigging == Rigging::kFixedHips) skeleton.joints[1].channels.resize(0);
  const auto axes = [&](int joint) {
    const bool turns = rigging == Rigging::kTurnedAxes && joint >= 0;
    return Rigid3d{turns ? RotationBy(Vector3d(std::sin(joint), 1, std::cos(3 * joint))) : Rigid3d().rotation};
  };
  const auto convert = [&](Pose& pose) {
    const Rigid3d hips = pose[0] * pose[1];
    pose[1] = rigging == Rigging::kFixedHips ? Rigid3d{.translation = skeleton.joints[1].offset} : hips;
    pose[0] = hips * pose[1].Inverse();
    for (int joint = 0; joint < std::ssize(pose); ++joint)
      pose[joint] = axes(skeleton.joints[joint].parent).Inverse() * pose[joint] * axes(joint);
  };
  convert(rooted.standing_pose);
  for (int joint = 0; joint < std::ssize(skeleton.joints); ++joint) {
    skeleton.joints[joint].offset = rooted.standing_pose[joint].translation;
    if (auto& end = skeleton.joints[joint].end_site) end = axes(joint).Inverse() * *end;
  }
  Clip clip = Clip::OfFrames(skeleton, motion.clip.frame_time_s(), motion.clip.frame_count());
  Pose pose;
  for (int frame = 0; frame < clip.frame_count(); ++frame) {
    rooted.clip.GetPose(frame, pose);
    convert(pose);
    clip.SetPose(frame, pose);
  }
  return Playing(rooted, clip);
}

double WorstRoleMiss(const SuitRecording& a, const SuitRecording& b) {
  double worst = 0;
  for (int frame = 0; frame < a.clip.frame_count(); frame += 7) {
    for (const Role role : kAllRoles) {
      if (a.humanoid.Has(role)) worst = std::max(worst, (PlaceOf(a, frame, role) - PlaceOf(b, frame, role)).norm());
    }
  }
  return worst;
}

Vector3d TravelOf(const SuitRecording& motion) {
  return PlaceOf(motion, motion.clip.frame_count() - 1, kHips) - PlaceOf(motion, 0, kHips);
}

// The last frame has the first one's pose, and velocities change no more at the seam than elsewhere.
void ExpectSeamless(const SuitRecording& loop) {
  const std::optional<Rigid3d> step = StepOfLoop(loop);
  ASSERT_TRUE(step);
  const int last = loop.clip.frame_count() - 1;
  for (int joint = CarrierOf(loop); joint < std::ssize(loop.standing_pose); ++joint) {
    const auto at = [&](int frame) { return WorldPoseAt(loop.clip, frame, joint) * Vector3d(0.1, 0, 0); };
    EXPECT_THAT(at(last), IsWithin(1e-6, *step * at(0))) << joint;
    double largest = 0;
    for (int frame = 1; frame < last; ++frame)
      largest = std::max(largest, (at(frame + 1) - 2 * at(frame) + at(frame - 1)).norm());
    EXPECT_LT((*step * at(1) - 2 * at(last) + at(last - 1)).norm(), 1.3 * largest + 1e-6) << joint;
  }
}

TEST(GameClip, StepsMoveTheBodyAlikeOnEveryKindOfSkeleton) {
  using enum Rigging;
  const std::vector<std::function<Clip(const SuitRecording&)>> steps = {
      InPlace, ToOrigin, Straighten, Mirror, [](const SuitRecording& motion) { return Loop(motion, 2, {}).clip; }};
  for (const double seconds : {2.0, 3.3}) {  // The first is a loop.
    const SuitRecording walk = Strolling(seconds, 0.4);
    for (std::size_t step = 0; step < steps.size(); ++step) {
      const SuitRecording expected = Playing(walk, steps[step](walk));
      for (const Rigging rigging : {kRootMotion, kStillRoot, kFixedHips, kTurnedAxes}) {
        SCOPED_TRACE(testing::Message() << seconds << " s, step " << step << ", rigging " << static_cast<int>(rigging));
        const SuitRecording rigged = Rigged(walk, rigging), result = Playing(rigged, steps[step](rigged));
        EXPECT_LT(WorstRoleMiss(result, expected), 0.005);
        if (rigging != kStillRoot && rigging != kTurnedAxes) continue;
        EXPECT_EQ(CarrierOf(result), 1);
        EXPECT_THAT(result.clip.GetJoint(0, 0), IsPlacedAs(rigged.clip.GetJoint(0, 0)));
      }
    }
  }
}

TEST(InPlace, KeepsTheSwayOfAWanderingTakeAndOfACycle) {
  for (const double seconds : {1.0, 12.3}) {
    const SuitRecording walk = Rigged(Strolling(seconds, 0.6), Rigging::kRootMotion),
                        still = Playing(walk, InPlace(walk));
    EXPECT_EQ(CarrierOf(still), 1);
    for (int frame = 0; frame < still.clip.frame_count(); ++frame) {
      EXPECT_THAT(PlaceOf(still, frame, kHips), IsWithin(0.06, PlaceOf(walk, 0, kHips)));
      EXPECT_NEAR(PlaceOf(still, frame, kLeftFoot).y(), PlaceOf(walk, frame, kLeftFoot).y(), 1e-9);
    }
    const int stride = 60 * static_cast<int>(seconds / 2);
    EXPECT_NEAR((PlaceOf(still, stride + 15, kHips) - PlaceOf(still, stride + 45, kHips)).norm(), 0.06, 0.01);
  }
}

TEST(InPlace, ALoopEndsWhereItBeganEvenAfterMostOfACircle) {
  const SuitRecording walk = Strolling(8, 0.6), still = Playing(walk, InPlace(walk));
  for (int frame = 60; frame <= 480; frame += 60)
    EXPECT_THAT(still.clip.GetJoint(frame, 0), IsPlacedAs(walk.clip.GetJoint(0, 0)));
}

TEST(InPlace, ALeapGoesNowhere) {
  const SuitRecording leap = Animate(PersonSkeleton(), 4, [](double time_s, Pose& pose) {
    pose[0].translation.z() = std::tanh(5 * (time_s - 2));
    pose[3].rotation = HeadingRotation(0.1 * time_s);
  });
  const Clip still = InPlace(leap);
  for (int frame = 0; frame < still.frame_count(); ++frame)
    EXPECT_THAT(still.GetJoint(frame, 0).translation, IsWithin(0.11, PlaceOf(leap, 0, kHips)));
}

TEST(InPlace, LeavesAnActorWhoseFeetGoNowhere) {
  const SuitRecording leaning = Animate(PersonSkeleton(), 1, [](double time_s, Pose& pose) {
    pose[0] = Rigid3d{TurnDegrees(20 * time_s, Vector3d::UnitX())} * pose[0];
  });
  EXPECT_LT(WorstMiss(InPlace(leaning), leaning.clip), 1e-9);
  EXPECT_EQ(InPlace(Playing(leaning, leaning.clip.Slice(0, 1))).frame_count(), 1);
}

TEST(ToOrigin, StartsOverTheOriginFacingZ) {
  const SuitRecording walk = Strolling(1.5, 0.3);
  EXPECT_THAT(ToOrigin(walk).GetJoint(0, 0), IsPlacedAs(Rigid3d{.translation = {0, PlaceOf(walk, 0, kHips).y(), 0}}));
  const SuitRecording rooted = AddRootMotion(walk);
  EXPECT_THAT(ToOrigin(rooted).GetJoint(0, 0), IsPlacedAs(Rigid3d()));
  EXPECT_LT(ToOrigin(Playing(rooted, InPlace(rooted))).GetJoint(50, 0).translation.norm(), 1e-9);
}

TEST(Straighten, TravelsOrElseFacesAlongZ) {
  const SuitRecording walk = Strolling(2.5, 0.3), straight = Playing(walk, Straighten(walk));
  EXPECT_THAT(TravelOf(straight), IsWithin(1e-9, Vector3d(0, 0, TravelOf(walk).norm())));
  const SuitRecording looking = Animate(PersonSkeleton(), 1, [](double time_s, Pose& pose) {
    pose[0].rotation = HeadingRotation(2 + 0.8 * time_s);
    pose[3].rotation = HeadingRotation(time_s);
  });
  EXPECT_NEAR(TurnAboutVerticalRad(Straighten(looking).GetJoint(30, 0).rotation), 0, 1e-6);
}

TEST(Mirror, SwapsTheSidesWithTheirFingersAndUndoesItself) {
  const SuitRecording flailing = Animate(SampleSkeleton(), 0.3, [](double time_s, Pose& pose) {
    pose[0].translation += Vector3d(1 + time_s, 0, 2);
    for (int joint = 0; joint < std::ssize(pose); ++joint)
      pose[joint].rotation = RotationBy(0.3 * Vector3d(std::sin(joint + time_s), std::cos(joint), time_s));
  });
  const SuitRecording rigged = Rigged(flailing, Rigging::kTurnedAxes), mirrored = Playing(rigged, Mirror(rigged));
  for (const Joint& joint : flailing.clip.skeleton().joints) {
    std::string other = joint.name;
    if (other.starts_with("Left")) other.replace(0, 4, "Right");
    if (joint.name.starts_with("Right")) other.replace(0, 5, "Left");
    EXPECT_THAT(WorldPosition(mirrored.clip, 9, other),
                IsWithin(1e-6, WorldPosition(flailing.clip, 9, joint.name).cwiseProduct(Vector3d(-1, 1, 1)).eval()))
        << other;
  }
  EXPECT_LT(WorstMiss(Mirror(mirrored), rigged.clip), 1e-6);
}

TEST(Mirror, PairsJointsWhoseNamesSayNothingAndLeavesAProp) {
  const SuitRecording person = Animate(SampleSkeleton(), 0, [](double, Pose&) {});
  Skeleton skeleton = person.clip.skeleton();
  skeleton.joints.push_back({.name = "Holster", .parent = 0, .offset = {0.2, 0, 0}});
  const std::vector<int> named = PairJoints(skeleton, person.humanoid, ZeroPose(skeleton));
  EXPECT_EQ(named.back(), -1);
  EXPECT_EQ(named[JointNamed(skeleton, "LeftHandRing2")], JointNamed(skeleton, "RightHandRing2"));
  for (Joint& joint : skeleton.joints) joint.name = "bone";
  EXPECT_EQ(PairJoints(skeleton, person.humanoid, ZeroPose(skeleton)), named);
}

TEST(Mirror, FeetStayPlantedOnLegsThatDiffer) {
  Skeleton skeleton = PersonSkeleton();
  skeleton.joints[JointNamed(skeleton, "LeftLeg")].offset *= 1.04;
  skeleton.joints[JointNamed(skeleton, "LeftUpLeg")].offset.x() += 0.01;
  const SuitRecording walk = Striding(skeleton, 2), mirrored = Playing(walk, Mirror(walk));
  for (int frame = 0; frame < 120; ++frame) {
    EXPECT_THAT(PlaceOf(mirrored, frame, kRightFoot),
                IsWithin(0.002, PlaceOf(walk, frame, kLeftFoot).cwiseProduct(Vector3d(-1, 1, 1)).eval()));
  }
  EXPECT_LT(WorstMiss(Mirror(mirrored), walk.clip), 0.003);
}

TEST(KeepLoop, LeavesOtherClipsToThePlainEdit) {
  const SuitRecording walk = Strolling(1.3, 0);
  EXPECT_FALSE(StepOfLoop(walk));
  EXPECT_LT(WorstMiss(ResampleKeepingLoop(walk, 0.04), Resample(walk.clip, 0.04)), 1e-12);
}

// A curving stretch of a real walk.
SuitRecording RealLoop(int cycles) {
  SuitRecording walk = LoadSuitRecording(SharedPath("rigs/plain.bvh"));
  walk.clip = walk.clip.Slice(std::exchange(walk.first_motion_frame, 0), walk.clip.frame_count());
  return Playing(walk, Loop(walk, cycles, {}).clip);
}

TEST(KeepLoop, ALoopStaysClosedThroughEveryStep) {
  DRIFTLESS_SKIP_WITHOUT_SHARED("rigs");
  using Step = std::function<void(SuitRecording&)>;
  const auto kept = [](const Step& step) { return [step](SuitRecording& it) { KeepLoop(it, step); }; };
  const Character child = CharacterOf(Animate(SampleSkeleton(0.7, false), 0, [](double, Pose&) {}));
  const std::vector<Step> steps = {
      [](SuitRecording& it) { it.clip = ResampleKeepingLoop(it, 1 / 23.976); },
      kept([](SuitRecording& it) { it.clip = FillGaps(it.clip); }),
      [](SuitRecording& it) { it.clip = RetimeKeepingLoop(it, {{0.3, 0.3}, {0.6, 0.777}}); },
      kept([&](SuitRecording& it) { it = Retarget(it, child); }),
      kept([](SuitRecording& it) { it = AddRootMotion(it); }),
      kept([](SuitRecording& it) { it.clip = Exaggerate(it, 1, 0.08); }),
      kept([](SuitRecording& it) { it.clip = MakeSpringy(it, {FindBone(it, "left_lower_arm")}); }),
      [](SuitRecording& it) { it.clip = Mirror(it); },
      [](SuitRecording& it) { it.clip = ToOrigin(it); },
      [](SuitRecording& it) { it.clip = Straighten(it); },
      [](SuitRecording& it) { it.clip = InPlace(it); }};
  SuitRecording loop = RealLoop(1);
  for (std::size_t step = 0; step < steps.size(); ++step) {
    SCOPED_TRACE(step);
    steps[step](loop);
    ExpectSeamless(loop);
  }
  EXPECT_LT(TravelOf(loop).norm(), 1e-4);
}

TEST(KeepLoop, EachCycleIsResampledToWholeFrames) {
  const SuitRecording walk = Strolling(3, 0.2), resampled = Playing(walk, ResampleKeepingLoop(walk, 1 / 25.3, 3));
  EXPECT_EQ(resampled.clip.frame_count(), 3 * 25 + 1);
  EXPECT_THAT(resampled.clip.GetJoint(25, 0), IsPlacedAs(walk.clip.GetJoint(60, 0)));
  ExpectSeamless(resampled);
}

TEST(Straighten, UnbendsALoopWithoutSkating) {
  DRIFTLESS_SKIP_WITHOUT_SHARED("rigs");
  const SuitRecording loop = RealLoop(3), straight = Playing(loop, Straighten(loop));
  ExpectSeamless(straight);
  EXPECT_NEAR(TurnAboutVerticalRad(StepOfLoop(straight).value_or(Rigid3d{HeadingRotation(1)}).rotation), 0, 1e-6);
  EXPECT_NEAR(TravelOf(straight).x(), 0, 1e-9);
  EXPECT_LT(Skate(straight, loop), Skate(loop, loop) + 0.01);
}

}  // namespace
}  // namespace driftless
