#include "motion/edit/timing.h"

#include "tests/motion/edit/sample_motions.h"

namespace driftless {
namespace {

using testing::HasSubstr;
using testing::ThrowsMessage;

// The hips' X tells the time.
Clip Stopwatch() {
  return Animate(PersonSkeleton(), 4, [](double time_s, Pose& pose) { pose[0].translation.x() = time_s; }).clip;
}

double TimeShown(const Clip& clip, double time_s) {
  return clip.GetJoint(static_cast<int>(std::lround(time_s / clip.frame_time_s())), 0).translation.x();
}

// The arm goes round and round, past every wrap of its angles.
void Whirl(double time_s, Pose& pose) {
  pose[0].translation.z() = std::sin(6 * time_s);
  pose[4].rotation =
      RotationBy(7 * time_s * Eigen::Vector3d::UnitY()) * RotationBy(std::sin(5 * time_s) * Eigen::Vector3d::UnitZ());
}

TEST(Trim, KeepsTheFramesAtBothEnds) {
  const Clip trimmed = Trim(Stopwatch(), 0.5, 2);
  EXPECT_EQ(trimmed.frame_count(), 91);
  EXPECT_DOUBLE_EQ(TimeShown(trimmed, 0), 0.5);
  EXPECT_EQ(Trim(Stopwatch(), 3, std::nullopt).frame_count(), 61);
  EXPECT_THAT([] { Trim(Stopwatch(), 1, 5); }, ThrowsMessage<InputError>(HasSubstr("after the end, at 4.000 s")));
  EXPECT_THAT([] { Trim(Stopwatch(), 1.001, 1.002); }, ThrowsMessage<InputError>(HasSubstr("no frame")));
}

TEST(Resample, KeepsTheTimeAtATelevisionRate) {
  const Clip resampled = Resample(Stopwatch(), 1.001 / 24);
  EXPECT_EQ(resampled.frame_count(), 96);
  EXPECT_NEAR(resampled.GetJoint(95, 0).translation.x(), 95 * 1.001 / 24, 1e-9);
  EXPECT_THAT([] { Resample(Stopwatch(), 1e-9); }, ThrowsMessage<InputError>(HasSubstr("more than")));
}

TEST(Resample, InBetweensFollowTheCurveWhereStraightLinesCutIt) {
  const Clip truth = Animate(PersonSkeleton(), 3, Whirl).clip, coarse = Resample(truth, 1.0 / 15);
  Clip straight = truth;
  Pose pose;
  for (int frame = 0; frame < truth.frame_count(); ++frame) {
    coarse.SamplePose(truth.TimeOf(frame), pose);
    straight.SetPose(frame, pose);
  }
  // The first and last steps have a neighbour on one side only.
  EXPECT_LT(WorstMiss(Resample(coarse, 1.0 / 60).Slice(4, 176), truth.Slice(4, 176)), 0.003);
  EXPECT_GT(WorstMiss(straight.Slice(4, 176), truth.Slice(4, 176)), 0.015);
}

TEST(FillGaps, BridgesRepeatedFramesButNotALongHold) {
  const Clip truth = Animate(PersonSkeleton(), 3, Whirl).clip;
  Clip gappy = truth;
  Pose held;
  for (const auto& [from, to] : {std::pair(30, 37), std::pair(100, 140)}) {
    truth.GetPose(from, held);
    for (int frame = from; frame < to; ++frame) gappy.SetPose(frame, held);
  }
  const Clip filled = FillGaps(gappy);
  EXPECT_GT(WorstMiss(gappy.Slice(0, 100), truth.Slice(0, 100)), 0.3);
  EXPECT_LT(WorstMiss(filled.Slice(0, 100), truth.Slice(0, 100)), 0.01);
  EXPECT_EQ(WorstMiss(filled.Slice(100, 181), gappy.Slice(100, 181)), 0);
}

TEST(Retime, EachTimingHasItsCurveAndTheRestRunsAsItDid) {
  using enum Easing;
  for (const auto& [easing, at_quarter] :
       {std::pair(kLinear, 0.25), {kEaseIn, 0.0625}, {kEaseOut, 0.4375}, {kSmoothstep, 0.15625}}) {
    const Clip retimed = Retime(Stopwatch(), {{1, 1}, {2, 3, easing}});
    EXPECT_NEAR(TimeShown(retimed, 0.5), 0.5, 1e-9);
    EXPECT_NEAR(TimeShown(retimed, 1.5), 1 + at_quarter, 1e-9);
    EXPECT_NEAR(TimeShown(retimed, 4), 3, 1e-9);
    EXPECT_NEAR(DurationS(retimed), 5, 1e-9);
  }
}

TEST(Retime, HoldsAndRunsBackwards) {
  const Clip retimed = Retime(Stopwatch(), {{3, 0}, {3, 1}, {1, 2}});
  EXPECT_NEAR(TimeShown(retimed, 0.5), 3, 1e-9);
  EXPECT_NEAR(TimeShown(retimed, 1.5), 2, 1e-9);
  EXPECT_NEAR(DurationS(retimed), 2, 1e-9);
}

}  // namespace
}  // namespace driftless
