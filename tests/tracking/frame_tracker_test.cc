#include "tracking/frame_tracker.h"

#include "tests/tracking/stage.h"
#include "tracking/chamfer/cpu_backend.h"

namespace driftless {
namespace {

class FrameTrackerTest : public testing::Test {
 protected:
  FrameTracker MakeTracker(std::optional<double> heading_rad) const {
    return {{camera_, performance_.body(), MakeCpuBackend()}, std::nullopt, heading_rad};
  }

  // Shows the actor, or an empty stage, an interval after the frame before.
  std::optional<Fix> Show(FrameTracker& tracker, const std::optional<Placement>& actor) {
    time_ += interval_;
    performance_.PoseAt(SuitTime(time_.time_since_epoch() % std::chrono::seconds(1)), posed_);
    Frame frame = actor ? Photograph(camera_, performance_.body(), posed_, *actor) : EmptyStage(camera_.size);
    if (bystander_) {
      const Frame other = Photograph(camera_, performance_.body(), posed_, *bystander_);
      std::ranges::transform(frame.plane(0), other.plane(0), frame.plane(0).begin(), std::ranges::min);
    }
    frame.set_time(time_);
    perception_.SetFrame(frame.view(), 1);
    FitBatch batch;
    if (!held_) tracker.Plan(perception_, time_, posed_, prediction_, batch);
    batch.Run();
    std::optional<Fix> fix =
        held_ ? tracker.FollowHips(perception_, time_, *held_, prediction_) : tracker.Conclude(perception_, posed_);
    perception_.EndFrame();
    if (fix) prediction_ = {fix->fit.placement, fix->fit.covariance};
    return fix;
  }

  const Camera camera_ = WideCamera();
  const SuitRecording suit_ = AsSuit(LopsidedClip());
  const Performance performance_{suit_, Coverage::kWholeBody};
  Perception perception_ = PerceptionOf(camera_, std::nullopt);
  PosedBody posed_;
  std::optional<PosedBody> held_;  // The last pose of a suit that has frozen.
  VideoTime time_;
  std::optional<Placement> bystander_;
  std::optional<Prediction> prediction_;
  Duration interval_ = std::chrono::milliseconds(100);
};

TEST_F(FrameTrackerTest, FindsTheActorAndHeadingUnaided) {
  for (const Placement& truth : {Placement{{-2, 1, -1}, 0.3}, {{1, 1.5, 1}, 2.9}, {{0, 1, -3}, -1.8}}) {
    FrameTracker tracker = MakeTracker(std::nullopt);
    prediction_.reset();
    for (int frame = 0; frame < 5; ++frame) ASSERT_TRUE(Show(tracker, truth));
    EXPECT_THAT(prediction_->placement.centre, IsWithin(0.08, truth.centre));
    EXPECT_NEAR(TurnBetween(truth.heading_rad, prediction_->placement.heading_rad), 0, 0.1);
  }
}

TEST_F(FrameTrackerTest, FindsAnActorWhoComesBackElsewhere) {
  FrameTracker tracker = MakeTracker(1);
  ASSERT_TRUE(Show(tracker, Placement{{-2, 1, 0}, 1}));
  EXPECT_FALSE(Show(tracker, std::nullopt));
  EXPECT_FALSE(Show(tracker, std::nullopt));
  const Placement back{{1.5, 1, 1}, 1};
  std::optional<Fix> fix;
  for (int frame = 0; frame < 5 && !fix; ++frame) fix = Show(tracker, back);
  ASSERT_TRUE(fix);
  EXPECT_TRUE(fix->is_fresh_start);
  EXPECT_THAT(fix->fit.placement.centre, IsWithin(0.06, back.centre));
}

TEST_F(FrameTrackerTest, PrefersTheActorToABystanderWhoWasThereFirst) {
  FrameTracker tracker = MakeTracker(1);
  bystander_ = Placement{{-1.5, 1, 0}, 3.2};
  const Placement actor{{1.5, 1, 0}, 1};
  for (int frame = 0; frame < 3; ++frame) Show(tracker, std::nullopt);
  for (int frame = 0; frame < 10; ++frame) Show(tracker, actor);
  const std::optional<Fix> fix = Show(tracker, actor);
  ASSERT_TRUE(fix);
  EXPECT_THAT(fix->fit.placement.centre, IsWithin(0.08, actor.centre));
}

TEST_F(FrameTrackerTest, LooksOnlyNowAndThenForAnAbsentActorWhileAnotherIsTracked) {
  FrameTracker tracker = MakeTracker(1);
  const std::vector<Sphere> other = {{{-2, 1, 0}, 0.3}};
  tracker.fitter().SetOthers(other);
  for (int frame = 0; frame < 12; ++frame) EXPECT_FALSE(Show(tracker, std::nullopt));
  int looks = 0;
  for (int frame = 0; frame < 20; ++frame) {
    Show(tracker, std::nullopt);
    looks += perception_.finder().has_looked() ? 1 : 0;
  }
  EXPECT_EQ(looks, 4);
  EXPECT_TRUE(tracker.is_away());
  std::optional<Fix> fix;
  for (int frame = 0; frame < 15 && !fix; ++frame) fix = Show(tracker, Placement{{1.5, 1, 1}, 1});
  EXPECT_TRUE(fix);
  EXPECT_FALSE(tracker.is_away());
}

TEST_F(FrameTrackerTest, DoesNotTakeAnotherActorWhoIsALittleAheadOfTheirPrediction) {
  FrameTracker tracker = MakeTracker(1);
  interval_ = std::chrono::seconds(1);  // The same pose each time.
  performance_.PoseAt({}, posed_);
  std::vector<Sphere> other;
  AddOnStage(posed_, {{0.15, 1, 0}, 1}, other);
  tracker.fitter().SetOthers(other);
  for (int frame = 0; frame < 3; ++frame) EXPECT_FALSE(Show(tracker, Placement{{0, 1, 0}, 1}));
  EXPECT_TRUE(tracker.is_away());
}

TEST_F(FrameTrackerTest, FollowsTheHipsOfAnActorWhoseSuitFreezesWhileTheyCrossThePicture) {
  interval_ = std::chrono::milliseconds(40);
  FrameTracker tracker = MakeTracker(1);
  const auto place = [](int frame) { return Placement{{0.05 * frame - 2.8, 1, 0}, 1}; };
  for (int frame = 0; frame < 60; ++frame) Show(tracker, place(frame));
  held_ = posed_;
  const auto fixes_in = [&](int from, int until) {
    int fixes = 0;
    for (int frame = from; frame < until; ++frame) fixes += Show(tracker, place(frame)) ? 1 : 0;
    return fixes;
  };
  EXPECT_GE(fixes_in(60, 80), 9);
  for (int frame = 0; frame < 40; ++frame) EXPECT_FALSE(Show(tracker, std::nullopt));
  for (int frame = 0; frame < 15; ++frame) Show(tracker, place(80));
  EXPECT_GE(fixes_in(80, 100), 9) << "after they were hidden for a while";
  EXPECT_THAT(prediction_->placement.centre, IsWithin(0.45, place(99).centre));
}

TEST_F(FrameTrackerTest, TellsTheDistanceOfAnActorWhoseSuitIsFrozen) {
  FrameTracker tracker = MakeTracker(1);
  for (int frame = 0; frame < 20; ++frame) Show(tracker, Placement{{0, 1, -1}, 1});
  held_ = posed_;
  for (int frame = 0; frame <= 20; ++frame) Show(tracker, Placement{{0, 1, 0.1 * frame - 1}, 1});
  EXPECT_THAT(prediction_->placement.centre, IsWithin(0.5, Eigen::Vector3d(0, 1, 1)));
}

TEST_F(FrameTrackerTest, SpendsLittleOfTheNetworkOnAFrozenSuitWhileAnotherActorIsTracked) {
  FrameTracker tracker = MakeTracker(1);
  const Placement actor{{1, 1, 0}, 1};
  const std::vector<Sphere> other = {{{-2, 1, 0}, 0.3}};
  tracker.fitter().SetOthers(other);
  bystander_ = Placement{{-2, 1, 0}, 3.2};
  for (int frame = 0; frame < 15; ++frame) Show(tracker, actor);
  held_ = posed_;
  const auto runs_in_2_s = [&](const std::optional<Placement>& shown) {
    const long before = perception_.finder().runs();
    for (int frame = 0; frame < 20; ++frame) Show(tracker, shown);
    return perception_.finder().runs() - before;
  };
  EXPECT_THAT(runs_in_2_s(actor), testing::AllOf(testing::Ge(9), testing::Le(12)));
  runs_in_2_s(std::nullopt);
  EXPECT_LE(runs_in_2_s(std::nullopt), 4) << "after the actor has left";
}

TEST_F(FrameTrackerTest, LeavesMostFramesToTheSegmenterOnceItHasLearnt) {
  interval_ = std::chrono::milliseconds(50);
  FrameTracker tracker = MakeTracker(1);
  const auto walk = [&](int from, int until) {
    for (int frame = from; frame < until; ++frame)
      ASSERT_TRUE(Show(tracker, Placement{{0.02 * frame, 1, 0}, 1}) || from == 0);
  };
  walk(0, 30);
  const long runs = perception_.finder().runs();
  walk(30, 60);
  EXPECT_THAT(perception_.finder().runs() - runs, testing::AllOf(testing::Ge(2), testing::Le(8)));
}

TEST_F(FrameTrackerTest, LeavesEveryOtherFrameOfAFastCameraToARoughFitThatTeachesNothing) {
  FrameTracker tracker = MakeTracker(1);
  const Placement actor{{0, 1, 0}, 1};
  for (int frame = 0; frame < 25; ++frame) Show(tracker, actor);
  const int fine_step = tracker.mask().window.step;
  for (const auto& [rate, least, most] : {std::tuple(30, 0, 0), {60, 8, 10}}) {
    interval_ = FromSeconds(1.0 / rate);
    int rough = 0;
    for (int frame = 0; frame < 20; ++frame) {
      const Fix fix = Show(tracker, actor).value();
      EXPECT_THAT(fix.fit.placement.centre, IsWithin(0.06, actor.centre));
      if (tracker.mask().window.step == fine_step) continue;
      ++rough;
      EXPECT_FALSE(fix.is_taught);
    }
    EXPECT_THAT(rough, testing::AllOf(testing::Ge(least), testing::Le(most))) << rate;
  }
}

TEST_F(FrameTrackerTest, LooksEverMoreRarelyWhileAllIsCalmAndAgainOnceItIsNot) {
  FrameTracker tracker = MakeTracker(1);
  const auto count_runs = [&](int frames) {
    const long runs = perception_.finder().runs();
    for (int frame = 0; frame < frames; ++frame)
      Show(tracker, Placement{{0.05 * ToSeconds(time_.time_since_epoch()), 1, 0}, 1});
    return perception_.finder().runs() - runs;
  };
  count_runs(100);
  EXPECT_THAT(count_runs(80), testing::AllOf(testing::Ge(2), testing::Le(4)));
  while (count_runs(1) == 0) continue;
  bystander_ = Placement{{0.05 * ToSeconds(time_.time_since_epoch()) + 0.2, 1, 0.3}, 1};
  EXPECT_GT(count_runs(11), 0);
}

}  // namespace
}  // namespace driftless
