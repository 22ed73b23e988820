#include "tracking/body/screening.h"

#include "formats/import/suit_file.h"
#include "motion/joint_names.h"
#include "server/live/live_placer.h"
#include "tests/motion/sample_clips.h"
#include "tests/support/files.h"

namespace driftless {
namespace {

using testing::ElementsAre;
using testing::FieldsAre;
using testing::IsEmpty;
using FaultKind = SuitFault::Kind;

// Five seconds of a walk that turns by 60 degrees a second, which each test spoils.
class SpoiltWalk : public testing::Test {
 protected:
  static constexpr int kFrames = 300;

  static SuitRecording TurningWalk() {
    Clip clip = StillClip(PersonSkeleton(), kFrames);
    Pose pose;
    WalkingClip().GetPose(0, pose);
    for (int frame = 0; frame < kFrames; ++frame) {
      pose[0] = {HeadingRotation(ToRadians(frame)), {0.01 * frame, 0.95, 0}};
      for (const auto& [leg, side] : {std::pair("LeftUpLeg", 1), std::pair("RightUpLeg", -1)}) {
        pose[JointNamed(clip.skeleton(), leg)].rotation =
            TurnDegrees(side * 25 * std::sin(0.1 * frame), Eigen::Vector3d::UnitX());
      }
      clip.SetPose(frame, pose);
    }
    return MakeSuitRecording(clip, RecognizeRoles(clip.skeleton()), "walk.bvh");
  }

  static Pose PoseIn(const SuitRecording& suit, int frame) {
    Pose pose;
    suit.clip.GetPose(frame, pose);
    return pose;
  }

  static double WorstTurnDeg(const Pose& a, const Pose& b) {
    double worst_rad = 0;
    for (std::size_t joint = 0; joint < a.size(); ++joint)
      worst_rad = std::max(worst_rad, a[joint].rotation.angularDistance(b[joint].rotation));
    return ToDegrees(worst_rad);
  }

  double WorstMissDeg() const {
    double worst = 0;
    for (int frame = 0; frame < kFrames; ++frame)
      worst = std::max(worst, WorstTurnDeg(PoseIn(suit_, frame), PoseIn(clean_, frame)));
    return worst;
  }

  void Spoil(int first, int count, const std::function<void(int, Pose&)>& change) {
    for (int frame = first; frame < first + count; ++frame) {
      Pose pose = PoseIn(suit_, frame);
      change(frame, pose);
      suit_.clip.SetPose(frame, pose);
    }
  }
  void Garble(int first, int count) {
    std::uniform_real_distribution<double> angle_rad(-3, 3);
    Spoil(first, count, [&](int, Pose& pose) {
      for (Rigid3d& joint : pose)
        joint.rotation = RotationBy(Eigen::Vector3d::NullaryExpr([&] { return angle_rad(random_); }));
    });
  }
  // It faces as the actor first does, so that only the arms give it away.
  void SendTPose(int first, int count) {
    Spoil(first, count, [&](int, Pose& pose) {
      for (Rigid3d& joint : pose) joint.rotation.setIdentity();
      pose[0].rotation = HeadingRotation(ToRadians(first));
    });
  }
  void Freeze(int frame, int repeats) {
    Spoil(frame + 1, repeats, [&](int, Pose& pose) { pose = PoseIn(suit_, frame); });
  }
  void Recalibrate(int first, double turn_deg, int spread = 1) {
    Spoil(first, kFrames - first, [&](int frame, Pose& pose) {
      pose[0].rotation *= HeadingRotation(ToRadians(turn_deg) * std::min(frame - first + 1, spread) / spread);
    });
  }

  // Returns what the tracker is told, and leaves in `suit_` what goes out.
  std::vector<SharedPose> Stream() {
    const auto handover = std::make_shared<Handover>();
    LivePlacer placer(suit_, handover);
    Spoil(0, kFrames, [&](int frame, Pose& pose) {
      placer.Place({TimeOffset().ToVideo(suit_.clip.TimeOf(frame)), frame > 0 ? suit_.clip.frame_time_s() : 0}, pose);
    });
    std::vector<SharedPose> reported;
    handover->TakePoses(reported);
    return reported;
  }

  template <typename Range, typename Flag>
  static std::vector<int> FramesWith(const Range& frames, Flag flag) {
    std::vector<int> found;
    for (int frame = 0; frame < std::ssize(frames); ++frame) {
      if (std::invoke(flag, frames[frame])) found.push_back(frame);
    }
    return found;
  }

  const SuitRecording clean_ = TurningWalk();
  SuitRecording suit_ = clean_;
  std::mt19937 random_{5};
};

TEST_F(SpoiltWalk, GetsInBetweensForGarbageAndTPoses) {
  for (const int count : {1, 3, 12}) {
    suit_ = clean_;
    Garble(100, count);
    SendTPose(200, count);
    const Screening screening = ScreenRecording(suit_, false);
    EXPECT_THAT(screening.faults,
                ElementsAre(FieldsAre(FaultKind::kBridged, 100, count), FieldsAre(FaultKind::kBridged, 200, count)));
    EXPECT_EQ(screening.epochs.size(), 1);
    EXPECT_LT(WorstMissDeg(), 0.5) << count;
  }
}

TEST_F(SpoiltWalk, TakesAHeadingThatLeapsAndComesBackForNoRecalibration) {
  Recalibrate(100, 20);
  Recalibrate(108, -20);
  EXPECT_EQ(ScreenRecording(suit_, false).epochs.size(), 1);
  EXPECT_LT(WorstMissDeg(), 0.5);
}

TEST_F(SpoiltWalk, HoldsTheNearestGoodPoseAtItsEndsAndThroughLongGarbage) {
  Garble(0, 1);
  SendTPose(100, 60);
  Garble(kFrames - 2, 2);
  const Screening screening = ScreenRecording(suit_, false);
  EXPECT_THAT(screening.faults,
              ElementsAre(FieldsAre(FaultKind::kGarbled, 0, 1), FieldsAre(FaultKind::kGarbled, 100, 60),
                          FieldsAre(FaultKind::kGarbled, kFrames - 2, 2)));
  EXPECT_EQ(screening.epochs.size(), 1);
  EXPECT_EQ(FramesWith(screening.marks, &Screening::Mark::is_held).size(), 63);
  for (const auto& [frame, good] : {std::pair(0, 1), std::pair(159, 99), std::pair(kFrames - 1, kFrames - 3)})
    EXPECT_LT(WorstTurnDeg(PoseIn(suit_, frame), PoseIn(clean_, good)), 1e-6) << frame;
}

TEST_F(SpoiltWalk, StillShowsARecalibrationSoonAfterGarbage) {
  for (const auto& [turn_deg, spread] : {std::pair(6, 1), std::pair(140, 1), std::pair(140, 5)}) {
    for (const bool causal : {false, true}) {
      suit_ = clean_;
      Garble(90, 1);
      Recalibrate(100, turn_deg, spread);
      const Screening screening = ScreenRecording(suit_, causal);
      EXPECT_EQ(screening.faults.size(), 1);
      EXPECT_EQ(screening.epochs.at(1).first_frame, causal ? 102 + spread : 100);
      EXPECT_LT(
          screening.epochs.back().steady_from_reported.rotation.angularDistance(HeadingRotation(ToRadians(-turn_deg))),
          0.02);
    }
  }
}

TEST_F(SpoiltWalk, IsHeldWhileFrozenAndMayComeBackAtAnyHeading) {
  Freeze(100, 120);
  const Screening screening = ScreenRecording(suit_, false);
  EXPECT_THAT(screening.faults, ElementsAre(FieldsAre(FaultKind::kFrozen, 101, 120)));
  EXPECT_EQ(FramesWith(screening.marks, &Screening::Mark::is_held).size(), 120);
  EXPECT_THAT(FramesWith(screening.marks, &Screening::Mark::doubts_heading), ElementsAre(221));
  EXPECT_EQ(screening.epochs.size(), 1) << "the actor's own turn must not be undone";
}

TEST_F(SpoiltWalk, IsNotFrozenByAnExporterThatDoublesItsRate) {
  for (int frame = 0; frame < kFrames; frame += 2) Freeze(frame, 1);
  const Screening screening = ScreenRecording(suit_, true);
  EXPECT_THAT(screening.faults, IsEmpty());
  EXPECT_THAT(FramesWith(screening.marks, &Screening::Mark::is_held), IsEmpty());
}

TEST_F(SpoiltWalk, GoesOnAfterALeapThoughItsExporterSendsEachPoseFourTimes) {
  Recalibrate(100, 140);
  for (int frame = 0; frame < kFrames; frame += 4) Freeze(frame, 3);
  EXPECT_THAT(ScreenRecording(suit_, false).faults, IsEmpty());
}

TEST_F(SpoiltWalk, SendsNoBadPoseLiveAndDelaysNoGoodOne) {
  Garble(100, 3);
  SendTPose(200, 5);
  SuitRecording causal = suit_;
  ScreenRecording(causal, true);
  const std::vector<SharedPose> reported = Stream();
  EXPECT_THAT(FramesWith(reported, &ReportedPose::is_held), ElementsAre(100, 101, 102, 200, 201, 202, 203, 204));
  EXPECT_THAT(FramesWith(reported, &ReportedPose::begins_epoch), IsEmpty());
  for (int frame = 0; frame < kFrames; ++frame) {
    const int shown = reported[frame]->is_held ? frame / 100 * 100 - 1 : frame;
    ASSERT_LT(WorstTurnDeg(PoseIn(suit_, frame), PoseIn(clean_, shown)), 1e-6) << frame;
    ASSERT_LT(WorstTurnDeg(PoseIn(causal, frame), PoseIn(clean_, shown)), 1e-6) << frame;
  }
}

TEST_F(SpoiltWalk, BeginsAnEpochLiveOnceALeapHasLasted) {
  Recalibrate(100, 140);
  const std::vector<SharedPose> reported = Stream();
  EXPECT_THAT(FramesWith(reported, &ReportedPose::begins_epoch), ElementsAre(103));
  EXPECT_LT(WorstTurnDeg(reported[150]->pose, PoseIn(clean_, 150)), 1);
}

TEST(ScreenRecording, LeavesRealCapturesAndFastMotionAlone) {
  for (const char* file : {"captures/mocopi/jump.bvh", "captures/neuron/axis_neuron_nodisp.bvh",
                           "captures/rokoko/Walking_1.bvh", "captures/xsens/test_mocap.bvh", "takes/cartwheel/suit.bvh",
                           "takes/imu-a/suit.bvh", "takes/real-vault-1/suit.bvh"}) {
    DRIFTLESS_SKIP_WITHOUT_SHARED(file);
    SuitRecording suit = LoadSuitRecording(SharedPath(file));
    EXPECT_THAT(ScreenRecording(suit, false).faults, IsEmpty()) << file;
  }
}

}  // namespace
}  // namespace driftless
