#include "motion/suit_recording.h"

#include <functional>

#include "formats/bvh/bvh.h"
#include "formats/import/suit_file.h"
#include "motion/figure.h"
#include "motion/joint_names.h"
#include "tests/motion/sample_clips.h"
#include "tests/support/files.h"

namespace driftless {
namespace {

using Eigen::Vector3d;

SuitRecording Understand(const Clip& clip) {
  return MakeSuitRecording(clip, RecognizeRoles(clip.skeleton()), "take.bvh");
}

void SetPose(Clip& clip, int frame, const Pose& pose) {
  for (int joint = 0; joint < std::ssize(pose); ++joint) clip.SetJoint(frame, joint, pose[joint]);
}

// The same motion on a skeleton whose zero pose is turned by `turn`.
Clip WithTurnedZeroPose(const Clip& clip, const Eigen::Quaterniond& turn) {
  Skeleton skeleton = clip.skeleton();
  for (Joint& joint : skeleton.joints) {
    joint.offset = turn * joint.offset;
    if (joint.end_site) joint.end_site = turn * *joint.end_site;
  }
  Clip turned = StillClip(skeleton, clip.frame_count());
  for (int frame = 0; frame < clip.frame_count(); ++frame) {
    for (int joint = 0; joint < std::ssize(skeleton.joints); ++joint) {
      const Rigid3d parent_turn = joint == 0 ? Rigid3d{} : Rigid3d{turn};
      turned.SetJoint(frame, joint, parent_turn * clip.GetJoint(frame, joint) * Rigid3d{turn.conjugate()});
    }
  }
  return turned;
}

Clip Turned(Clip clip, const Eigen::Quaterniond& turn) {
  for (int frame = 0; frame < clip.frame_count(); ++frame)
    clip.SetJoint(frame, 0, Rigid3d{turn} * clip.GetJoint(frame, 0));
  return clip;
}

void ExpectStandsUpright(const SuitRecording& recording) {
  const Figure figure(recording.clip.skeleton(), recording.humanoid, recording.standing_pose);
  EXPECT_GT(figure.Straightness(Vector3d::UnitY()), 0.99);
  EXPECT_NEAR(recording.height_m, kPersonHeightM, 0.005);
}

TEST(SuitRecordingTest, InfersTheUnitForShortAndTallActors) {
  for (const double unit_m : {1.0, 0.3048, 0.1, 0.0254 / 0.45, 0.0254, 0.01, 0.001}) {
    for (const double height_m : {1.3, 1.75, 2.1}) {
      Clip clip = WalkingClip();
      clip.ScaleLengths(height_m / kPersonHeightM / unit_m);
      const SuitRecording recording = Understand(clip);
      EXPECT_DOUBLE_EQ(recording.file_unit.metres, unit_m);
      EXPECT_NEAR(recording.height_m, height_m, 1e-9) << unit_m;
    }
  }
}

TEST(SuitRecordingTest, ASmallChildInCentimetresIsNoGiantInInches) {
  Clip clip = WalkingClip();
  clip.ScaleLengths(105 / kPersonHeightM);
  EXPECT_NEAR(Understand(clip).height_m, 1.05, 1e-9);
}

TEST(SuitRecordingTest, RefusesLegsThatFitNoUnit) {
  for (const double scale : {0.0, 0.01, 1e5}) {
    Clip clip = WalkingClip();
    clip.ScaleLengths(scale);
    EXPECT_THAT([&] { Understand(clip); }, IsRefusedWith("take.bvh", "legs", "unit"));
  }
}

TEST(SuitRecordingTest, ListsTheRolesOfMissingLegs) {
  Skeleton skeleton = PersonSkeleton();
  skeleton.joints.resize(JointNamed(skeleton, "LeftUpLeg"));
  EXPECT_THAT(
      [&] { Understand(StillClip(skeleton, 2)); },
      IsRefusedWith("take.bvh", "--joint-map",
                    "as left_upper_leg, left_lower_leg, left_foot, right_upper_leg, right_lower_leg, right_foot;"));
}

TEST(SuitRecordingTest, FindsALeadingRestFrameWhateverItsAngles) {
  Clip clip = WalkingClip();
  EXPECT_EQ(Understand(clip).first_motion_frame, 0);
  SetPose(clip, 0, ZeroPose(clip.skeleton()));
  EXPECT_EQ(Understand(clip).first_motion_frame, 1);

  const SuitRecording recording = Understand(WithTurnedZeroPose(clip, TurnDegrees(180, Vector3d::UnitZ())));
  EXPECT_EQ(recording.first_motion_frame, 1);
  ExpectStandsUpright(recording);
}

TEST(SuitRecordingTest, AFrameOfZerosIsARestFrameEvenIfItDoesNotStand) {
  Clip clip = WithTurnedZeroPose(WalkingClip(), TurnDegrees(90, Vector3d::UnitZ()));
  SetPose(clip, 0, ZeroPose(clip.skeleton()));
  const SuitRecording recording = Understand(clip);
  EXPECT_EQ(recording.first_motion_frame, 1);
  ExpectStandsUpright(recording);
}

TEST(SuitRecordingTest, AnActorWhoBeginsInATPoseHasNoRestFrame) {
  Clip clip = StillClip(PersonSkeleton(), 30);
  EXPECT_EQ(Understand(clip).first_motion_frame, 0);
  for (int frame = 0; frame < 30; ++frame) {
    clip.SetJoint(frame, 0, {TurnDegrees(8.0 * frame, Vector3d::UnitY()), {0.05 * frame, 0.94, 0}});
  }
  EXPECT_EQ(Understand(clip).first_motion_frame, 0);
}

TEST(SuitRecordingTest, AGlitchInMidStrideIsNoRestFrame) {
  Clip clip = WalkingClip();
  Pose mid_stride;
  clip.GetPose(15, mid_stride);
  SetPose(clip, 0, mid_stride);
  EXPECT_EQ(Understand(clip).first_motion_frame, 0);
}

TEST(SuitRecordingTest, StandsInTheZeroPoseHoweverFewTheFrames) {
  for (const int frames : {0, 1, 2, 3}) {
    const SuitRecording recording = Understand(StillClip(PersonSkeleton(), frames));
    EXPECT_EQ(recording.first_motion_frame, 0);
    ExpectStandsUpright(recording);
  }
}

TEST(SuitRecordingTest, StandsUpAFrameIfTheZeroPoseDoesNotStand) {
  const Eigen::Quaterniond upside_down = TurnDegrees(180, Vector3d::UnitZ());
  ExpectStandsUpright(Understand(WithTurnedZeroPose(WalkingClip(), upside_down)));
  const Clip lying = Turned(WalkingClip(), TurnDegrees(90, Vector3d::UnitZ()));
  ExpectStandsUpright(Understand(WithTurnedZeroPose(lying, upside_down)));
  ExpectStandsUpright(Understand(WithTurnedZeroPose(StillClip(PersonSkeleton(), 0), upside_down)));
}

// Each frame's root is changed.
Clip WithRoot(Clip clip, const std::function<void(Rigid3d&)>& change) {
  for (int frame = 0; frame < clip.frame_count(); ++frame) {
    Rigid3d root = clip.GetJoint(frame, 0);
    change(root);
    clip.SetJoint(frame, 0, root);
  }
  return clip;
}

void ExpectSameJoints(const Clip& actual, const Clip& expected, int frame) {
  for (const Joint& joint : expected.skeleton().joints) {
    ASSERT_THAT(WorldPosition(actual, frame, joint.name), IsWithin(1e-4, WorldPosition(expected, frame, joint.name)))
        << joint.name;
  }
}

TEST(SuitRecordingTest, TurnsAnyWorldToYUpWhateverTheRestAxis) {
  const std::vector<Eigen::Quaterniond> turns = {TurnDegrees(0, Vector3d::UnitX()), TurnDegrees(90, Vector3d::UnitX()),
                                                 TurnDegrees(-90, Vector3d::UnitZ()),
                                                 TurnDegrees(180, Vector3d::UnitX())};
  const Clip pinned = WithRoot(WalkingClip(), [](Rigid3d& root) { root.translation.z() = 0; });
  for (const Clip& walk : {WalkingClip(), pinned}) {
    for (std::size_t index = 0; index < 2 * turns.size() * turns.size(); ++index) {
      SCOPED_TRACE(index);
      const int rest_frames = static_cast<int>(index % 2);
      Clip clip = WithTurnedZeroPose(Turned(walk, turns[index / 8]), turns[index / 2 % 4]);
      if (rest_frames > 0) SetPose(clip, 0, ZeroPose(clip.skeleton()));
      const SuitRecording recording = Understand(clip);
      EXPECT_EQ(recording.first_motion_frame, rest_frames);
      ExpectSameJoints(recording.clip, walk, 20);
      ExpectStandsUpright(recording);
    }
  }
}

TEST(SuitRecordingTest, AnActorWhoLiesOrStandsOnTheHandsStaysSo) {
  Clip reaching = WalkingClip();
  for (int frame = 0; frame < reaching.frame_count(); ++frame) {
    for (const auto& [name, degrees] : {std::pair("LeftArm", 85), std::pair("RightArm", -85)}) {
      const int arm = JointNamed(reaching.skeleton(), name);
      reaching.SetJoint(frame, arm, {TurnDegrees(degrees, Vector3d::UnitZ()), reaching.GetJoint(0, arm).translation});
    }
  }
  for (const auto& [degrees, height_m] : {std::pair(90, 0.12), {-90, 0.12}, {180, 1.05}, {180, 0.0}}) {
    const Rigid3d place{TurnDegrees(degrees, Vector3d::UnitX()), {0, height_m, 0}};
    const Clip clip = WithRoot(reaching, [&](Rigid3d& root) { root = place; });
    ExpectSameJoints(Understand(clip).clip, clip, 20);
  }
}

TEST(SuitRecordingTest, NamesWhatIsWrongWithAnUpsideDownClipThatNoTurnPutsRight) {
  Skeleton negated = PersonSkeleton();
  for (Joint& joint : negated.joints) {
    joint.offset.y() *= -1;
    if (joint.end_site) joint.end_site->y() *= -1;
  }
  EXPECT_THAT([&] { Understand(StillClip(negated, 200)); }, IsRefusedWith("take.bvh", "Y is negated", "export"));
  const Clip hanging = WithRoot(StillClip(PersonSkeleton(), 200),
                                [](Rigid3d& root) { root.rotation = TurnDegrees(180, Vector3d::UnitX()); });
  EXPECT_THAT([&] { Understand(hanging); }, IsRefusedWith("take.bvh", "upside down", "export"));
}

TEST(SuitRecordingTest, ASkeletonThatRestsAlongYMayMoveWithZUp) {
  DRIFTLESS_SKIP_WITHOUT_SHARED("rigs");
  const SuitRecording plain = LoadSuitRecording(SharedPath("rigs/plain.bvh")),
                      turned = LoadSuitRecording(SharedPath("rigs/z-up-motion.bvh"));
  for (const int frame : {0, 50, 99}) ExpectSameJoints(turned.clip, plain.clip, frame);
  EXPECT_NEAR(turned.height_m, plain.height_m, 1e-6);
  const Clip in_place = WithRoot(plain.clip, [](Rigid3d& root) { root.translation.setZero(); });
  ExpectSameJoints(Understand(Turned(in_place, TurnDegrees(90, Vector3d::UnitX()))).clip, in_place, 50);
}

TEST(SuitRecordingTest, CrawlsCartwheelsAndVaultsKeepTheirUp) {
  DRIFTLESS_SKIP_WITHOUT_SHARED("takes");
  for (const char* take : {"all-fours", "cartwheel", "real-bar-1", "real-vault-1", "real-vault-2", "real-sit"}) {
    SCOPED_TRACE(take);
    const Clip clip = ReadBvh(SharedPath("takes") / take / "suit.bvh");
    const Vector3d start = clip.GetJoint(0, 0).translation;
    for (const Clip& whole : {clip, WithRoot(clip, [&](Rigid3d& root) { root.translation = start; })}) {
      EXPECT_EQ(Understand(whole).file_up_axis, "Y");
      EXPECT_EQ(Understand(whole.Slice(0, static_cast<int>(1 / clip.frame_time_s()))).file_up_axis, "Y");
    }
    EXPECT_EQ(Understand(Turned(clip, TurnDegrees(90, Vector3d::UnitX()))).file_up_axis, "Z");
  }
}

TEST(SuitRecordingTest, TheHipsNeedNotBeTheRoot) {
  Skeleton skeleton = PersonSkeleton();
  for (Joint& joint : skeleton.joints) ++joint.parent;
  skeleton.joints.insert(skeleton.joints.begin(), {.name = "Reference"});
  const SuitRecording recording = Understand(WalkingClip(skeleton));
  EXPECT_EQ(recording.humanoid[Role::kHips], 1);
  ExpectStandsUpright(recording);
}

TEST(SuitRecordingTest, EstimatesTheHeightWithoutEndSites) {
  Skeleton skeleton = PersonSkeleton();
  for (Joint& joint : skeleton.joints) joint.end_site.reset();
  EXPECT_NEAR(Understand(WalkingClip(skeleton)).height_m, kPersonHeightM, 0.04);
}

}  // namespace
}  // namespace driftless
