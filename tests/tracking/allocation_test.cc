// Counts calls of malloc, which Eigen and OpenCV use without going through operator new.

#include <random>

#include "tests/tracking/stage.h"
#include "tracking/chamfer/cpu_backend.h"
#include "tracking/live/live_placer.h"
#include "tracking/live/live_tracker.h"
#include "tracking/perception/segmentation/knocks/steadier.h"
#include "tracking/take_tracker.h"

namespace {
thread_local long allocations = 0;
}

// NOLINTBEGIN(readability-identifier-naming,bugprone-reserved-identifier,readability-inconsistent-declaration-parameter-name):
// the names are glibc's.
extern "C" {
void* __libc_malloc(std::size_t bytes);
void* __libc_calloc(std::size_t count, std::size_t bytes);
void* __libc_memalign(std::size_t alignment, std::size_t bytes);

void* malloc(std::size_t bytes) noexcept { return ++allocations, __libc_malloc(bytes); }
void* calloc(std::size_t count, std::size_t bytes) noexcept { return ++allocations, __libc_calloc(count, bytes); }
void* aligned_alloc(std::size_t alignment, std::size_t bytes) noexcept {
  return ++allocations, __libc_memalign(alignment, bytes);
}
int posix_memalign(void** memory, std::size_t alignment, std::size_t bytes) noexcept {
  *memory = aligned_alloc(alignment, bytes);
  return *memory == nullptr ? ENOMEM : 0;
}
}
// NOLINTEND(readability-identifier-naming,bugprone-reserved-identifier,readability-inconsistent-declaration-parameter-name)

namespace driftless {
namespace {

class AllocationTest : public testing::Test {
 protected:
  static constexpr Duration kInterval = std::chrono::milliseconds(20);

  // Shows a tracker three seconds of an actor who stands and drifts across. Once the searches of the start are over,
  // only the frames that it learns from, or shows to the network, may allocate.
  void ExpectNoneBetweenKeyFrames(const auto& tracker, const auto& before_frame, const auto& step) {
    int key_frames = 0, plain_frames = 0;
    // The stage is blank, so the steadier gets a picture with something to hold on to.
    Frame textured = EmptyStage(camera_.size);
    std::ranges::generate(textured.plane(0), std::minstd_rand());
    Steadier steadier(camera_, textured);
    for (VideoTime time; time < VideoTime(std::chrono::seconds(3)); time += kInterval) {
      before_frame(time);
      Frame frame =
          Photograph(camera_, performance_.body(), posed_, {{0.2 * ToSeconds(time - VideoTime()), 1, 0}, 0.5});
      frame.set_time(time);
      const long reshapings = tracker.reshapings(), runs = perception_.finder().runs(), before = allocations;
      steadier.Steady(textured.view());
      perception_.SetFrame(frame.view(), 1);
      FitBatch batch;
      step(time, batch);
      perception_.EndFrame();
      const long made = allocations - before;
      if (time < VideoTime(std::chrono::milliseconds(2300))) continue;
      const bool is_key_frame = tracker.reshapings() != reshapings || perception_.finder().runs() != runs;
      EXPECT_TRUE(made == 0 || is_key_frame) << made << " at " << ToSeconds(time - VideoTime());
      ++(is_key_frame ? key_frames : plain_frames);
    }
    EXPECT_GT(tracker.reshapings(), 3);
    EXPECT_GT(key_frames, 0);
    EXPECT_GT(plain_frames, 3 * key_frames);
  }

  static Clip Standing() {
    const Clip moving = LopsidedClip();
    Pose pose;
    moving.GetPose(0, pose);
    constexpr int kFrames = 400;
    Clip clip = Clip::OfFrames(moving.skeleton(), 0.01, kFrames);
    for (int frame = 0; frame < kFrames; ++frame) clip.SetPose(frame, pose);
    return clip;
  }

  AllocationTest() { performance_.PoseAt({}, posed_); }

  const Camera camera_ = WideCamera();
  const SuitRecording suit_ = AsSuit(Standing());
  const Performance performance_{suit_, Coverage::kWholeBody};
  Perception perception_ = PerceptionOf(camera_, EmptyStage(camera_.size));
  PosedBody posed_;
};

TEST_F(AllocationTest, ARecordedFrameMakesNone) {
  for (const Keeping keeping : {Keeping::kPoses, Keeping::kSightings}) {
    TakeTracker tracker(performance_, {camera_, {}, UsualBelief(performance_.body(), {}, true)}, MakeCpuBackend(), 0.5,
                        keeping);
    ExpectNoneBetweenKeyFrames(
        tracker, [](VideoTime) {},
        [&](VideoTime time, FitBatch& batch) {
          tracker.AdvanceTo(time);
          tracker.Plan(perception_, {}, batch);
          batch.Run();
          tracker.Conclude(perception_);
        });
  }
}

TEST_F(AllocationTest, ALiveFrameMakesNone) {
  const auto handover = std::make_shared<Handover>();
  LivePlacer placer(suit_, handover);
  LiveTracker tracker({suit_}, camera_, {}, MakeCpuBackend(), handover);
  const auto send_pose = [&](VideoTime time) {
    Pose pose = posed_.parent_from_joint;
    placer.Place({time + 3 * kInterval, time == VideoTime() ? 0 : ToSeconds(kInterval)}, pose);
    placer.TakeRevisions();
    tracker.Collect();
  };
  ExpectNoneBetweenKeyFrames(tracker, send_pose, [&](VideoTime time, FitBatch& batch) {
    tracker.Expect(time);
    tracker.Plan(perception_, {}, batch);
    batch.Run();
    tracker.Conclude(perception_);
  });
}

}  // namespace
}  // namespace driftless
