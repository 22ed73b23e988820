#include "tracking/frame_tracker.h"

#include <cstdlib>

#include "tests/tracking/stage.h"
#include "tracking/chamfer/cpu_backend.h"
#include "tracking/segmentation/background_segmenter.h"

namespace {
thread_local long allocations = 0;
}

// Not inlined, so that the compiler does not take free() for a mismatch.
[[gnu::noinline]] void* operator new(std::size_t bytes) {
  ++allocations;
  return std::malloc(bytes);
}
[[gnu::noinline]] void operator delete(void* memory) noexcept { std::free(memory); }
[[gnu::noinline]] void operator delete(void* memory, std::size_t) noexcept { std::free(memory); }

namespace driftless {
namespace {

class FrameTrackerTest : public testing::Test {
 protected:
  FrameTracker MakeTracker(std::optional<double> heading_rad) const {
    return {performance_.body(), {camera_, performance_.body(), MakeCpuBackend()}, heading_rad};
  }

  // Shows the actor, or an empty stage, a tenth of a second after the frame before.
  std::optional<Fix> Show(FrameTracker& tracker, const std::optional<Placement>& actor) {
    time_ += std::chrono::milliseconds(100);
    performance_.PoseAt(SuitTime(time_.time_since_epoch() % std::chrono::seconds(1)), posed_);
    Frame frame = actor ? Photograph(camera_, performance_.body(), posed_, *actor) : EmptyStage(camera_.size);
    if (bystander_) {
      const Frame other = Photograph(camera_, performance_.body(), posed_, *bystander_);
      std::ranges::transform(frame.plane(0), other.plane(0), frame.plane(0).begin(), std::ranges::min);
    }
    const long before = allocations;
    segmenter_.SetFrame(frame.view());
    std::optional<Fix> fix = tracker.Track(segmenter_, time_, posed_, prediction_);
    allocations_in_step_ = allocations - before;
    if (fix) prediction_ = {fix->fit.placement, fix->fit.covariance};
    return fix;
  }

  const Camera camera_ = WideCamera();
  const SuitRecording suit_ = AsSuit(LopsidedClip());
  const Performance performance_{suit_, Coverage::kWholeBody};
  BackgroundSegmenter segmenter_{EmptyStage(camera_.size)};
  PosedBody posed_;
  VideoTime time_;
  std::optional<Placement> bystander_;
  std::optional<Prediction> prediction_;
  long allocations_in_step_ = 0;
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
  const std::optional<Fix> fix = Show(tracker, back);
  ASSERT_TRUE(fix);
  EXPECT_TRUE(fix->is_fresh_start);
  EXPECT_THAT(fix->fit.placement.centre, IsWithin(0.06, back.centre));
}

TEST_F(FrameTrackerTest, LeavesABystanderThatItFoundFirst) {
  FrameTracker tracker = MakeTracker(1);
  bystander_ = Placement{{-1.5, 1, 0}, 2.5};
  ASSERT_TRUE(Show(tracker, std::nullopt));
  const Placement actor{{1.5, 1, 0}, 1};
  const std::optional<Fix> fix = Show(tracker, actor);
  ASSERT_TRUE(fix);
  EXPECT_TRUE(fix->is_other_person);
  EXPECT_THAT(fix->fit.placement.centre, IsWithin(0.06, actor.centre));
}

TEST_F(FrameTrackerTest, FollowingAllocatesNothing) {
  FrameTracker tracker = MakeTracker(1);
  ASSERT_TRUE(Show(tracker, Placement{{0, 1, 0}, 1}));
  EXPECT_GT(allocations_in_step_, 0) << "a search allocates, so the counter should have moved";
  time_ += std::chrono::seconds(2);
  for (int frame = 1; frame < 5; ++frame) {
    ASSERT_TRUE(Show(tracker, Placement{{0.04 * frame, 1, 0.1 * frame}, 1}));
    EXPECT_EQ(allocations_in_step_, 0);
  }
}

}  // namespace
}  // namespace driftless
