#include "server/live/live_actor.h"

#include <gmock/gmock.h>

#include "server/live/log.h"
#include "tests/motion/rig/sample_rigs.h"

namespace driftless {
namespace {

using namespace std::chrono_literals;

// Walks at 1 m/s with a zigzag of 1 cm, at 100 Hz.
PlacedPose Zigzag(int index) {
  const Eigen::Vector3d centre(index * 0.01, 1, index % 2 == 0 ? 0.01 : -0.01);
  return {{VideoTime(index * 10ms), 0.01},
          centre,
          {.pose = {{.translation = centre}}, .status = {TrackingState::kTracking}}};
}

TEST(PoseSmoother, HoldsNothingBackByDefault) {
  PoseSmoother smoother(0, {});
  for (int index = 0; index < 5; ++index) {
    smoother.Add(Zigzag(index));
    EXPECT_EQ(smoother.Take().value().actor.pose[0].translation, Zigzag(index).centre);
    EXPECT_FALSE(smoother.Take());
  }
}

TEST(PoseSmoother, TradesItsLookAheadForSmoothnessAndNeverLags) {
  for (const auto& [look_ahead, most_zigzag_m] : {std::pair(0, 0.006), std::pair(8, 0.0005)}) {
    PoseSmoother smoother(0.04, look_ahead * 10ms);
    int taken = 0;
    for (int index = 0; index < 100; ++index) {
      smoother.Add(Zigzag(index));
      const std::optional<PlacedPose> pose = smoother.Take();
      ASSERT_EQ(pose.has_value(), index >= look_ahead);
      if (!pose || taken++ < 20) continue;
      EXPECT_NEAR(pose->actor.pose[0].translation.x(), (index - look_ahead) * 0.01, 1e-9);
      EXPECT_NEAR(pose->actor.pose[0].translation.z(), 0, most_zigzag_m);
    }
    while (smoother.TakeEarly()) ++taken;
    EXPECT_EQ(taken, 100);
  }
}

TEST(PoseSmoother, LetsALateFixMoveThePosesThatItStillHolds) {
  PoseSmoother smoother(0, 20ms);
  for (int index = 0; index < 3; ++index) smoother.Add(Zigzag(index));
  ASSERT_TRUE(smoother.Take());
  smoother.Revise(std::vector<PathPoint>{{VideoTime(0ms), {7, 7, 7}}, {VideoTime(10ms), {0, 2, 0}}});
  EXPECT_THAT(smoother.TakeEarly().value().actor.pose[0].translation, IsWithin(1e-9, Eigen::Vector3d(0, 2, 0)));
  EXPECT_EQ(smoother.TakeEarly().value().actor.pose[0].translation, Zigzag(2).centre);
}

TEST(LiveActor, RefusesPosesBeyondItsRate) {
  const ActorPose pose = SampleActor();
  for (const auto& [interval, is_refused] : {std::pair(1000us, false), std::pair(200us, true)}) {
    LiveActor actor(pose.rig, {}, {}, nullptr);
    int refused = 0;
    for (int index = 0; index < 3000; ++index) {
      refused += actor.Add(pose, VideoTime(index * interval)) == LiveActor::Intake::kTooMany ? 1 : 0;
      actor.Take(false);
    }
    EXPECT_EQ(refused > 0, is_refused);
  }
}

TEST(LiveActor, TakesTheGivenHeightWhenThereIsACamera) {
  const ActorPose pose = SampleActor();
  LiveActor actor(pose.rig, {.height_m = 1.5}, {}, std::make_shared<Handover>());
  actor.Add(pose, {});
  const ActorPose sized = actor.Take(false).value();
  EXPECT_NEAR(sized.rig->height_m, 1.5, 0.001);
  EXPECT_NEAR(sized.pose[3].translation.norm() / pose.pose[3].translation.norm(), 1.5 / pose.rig->height_m, 1e-6);
}

TEST(LimitedLog, CountsWhatItWithholds) {
  std::vector<std::string> lines;
  LimitedLog log([&](LogLevel, const std::string& line) { lines.push_back(line); }, "suit", 2);
  const ServerTime start = ServerClock::now();
  for (int line = 0; line <= 500; ++line) log.Write(LogLevel::kWarning, "Bad.", start + line * 10ms);
  EXPECT_THAT(lines, testing::ElementsAre("suit: Bad.", "suit: Bad.", "suit: Bad. (498 more since the last line)"));
}

}  // namespace
}  // namespace driftless
