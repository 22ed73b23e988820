// Counts calls of malloc, which Eigen and OpenCV use without going through operator new.

#include <random>

#include "server/live/live_feed.h"
#include "server/live/live_placer.h"
#include "tests/tracking/stage.h"
#include "tracking/chamfer/cpu_backend.h"
#include "tracking/take_feed.h"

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
  void ExpectNoneBetweenKeyFrames(const ActorTracker& actor, const auto& before_frame, const auto& after_frame) {
    int key_frames = 0, plain_frames = 0;
    // The stage is blank, so a second follower gets a picture with something to hold on to.
    Frame textured = EmptyStage(camera_.size);
    std::ranges::generate(textured.plane(0), std::minstd_rand());
    CameraFollower follower(camera_, textured);
    Followed followed;
    for (VideoTime time; time < VideoTime(std::chrono::seconds(3)); time += kInterval) {
      before_frame(time);
      Frame frame =
          Photograph(camera_, performance_.body(), posed_, {{0.2 * ToSeconds(time - VideoTime()), 1, 0}, 0.5});
      frame.set_time(time);
      const long keys = actor.lessons(), runs = perception_.finder().runs(), before = allocations;
      follower.Follow(textured.view(), followed);
      perception_.SetFrame(frame.view(), 1);
      tracker_.AddFrame(0, perception_);
      after_frame(time);
      perception_.EndFrame();
      const long made = allocations - before;
      if (time < VideoTime(std::chrono::milliseconds(2300))) continue;
      const bool is_key_frame = actor.lessons() != keys || perception_.finder().runs() != runs;
      EXPECT_TRUE(made == 0 || is_key_frame) << made << " at " << ToSeconds(time - VideoTime());
      ++(is_key_frame ? key_frames : plain_frames);
    }
    EXPECT_GT(actor.lessons(), 3);
    EXPECT_GT(key_frames, 0);
    EXPECT_GT(plain_frames, 2 * key_frames);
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
  Tracker tracker_{{camera_}, {}, MakeCpuBackend};
  PosedBody posed_;
};

TEST_F(AllocationTest, ARecordedFrameMakesNone) {
  const Body& body = performance_.body();
  ActorTracker& actor = tracker_.Enrol({.body = body, .belief = UsualBelief(body, {}, true), .heading_rad = 0.5});
  TakeFeed feed(performance_, actor, Keeping::kPosesAndSightings);
  ExpectNoneBetweenKeyFrames(
      actor, [&](VideoTime time) { feed.BeforeFrame(time); }, [&](VideoTime time) { feed.AfterFrame(0, time); });
}

TEST_F(AllocationTest, ALiveFrameMakesNone) {
  const auto handover = std::make_shared<Handover>();
  LivePlacer placer(suit_, handover);
  LiveFeed feed({.suit = suit_, .handover = handover}, std::array{CameraDelay()}, tracker_);
  const auto send_pose = [&](VideoTime time) {
    Pose pose = posed_.parent_from_joint;
    placer.Place({time + 3 * kInterval, time == VideoTime() ? 0 : ToSeconds(kInterval)}, pose);
    placer.TakeRevisions();
    feed.Collect();
  };
  ExpectNoneBetweenKeyFrames(feed.actor(), send_pose, [&](VideoTime) {
    feed.Publish();
    feed.WatchDelay(0, perception_);
  });
}

}  // namespace
}  // namespace driftless
