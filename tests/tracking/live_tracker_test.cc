// Both live halves on one thread and a made-up clock, so that every run is the same.

#include "tracking/live/live_tracker.h"

#include "motion/rig/rig.h"
#include "tests/tracking/stage.h"
#include "tracking/chamfer/cpu_backend.h"
#include "tracking/live/live_placer.h"

namespace driftless {
namespace {

using namespace std::chrono_literals;

const Rigid3d kStageFromLiveSuit{HeadingRotation(-0.7), {-0.5, 0, 1.2}};

// The feet stay put, while the arms and the trunk never repeat themselves.
Pose Conducting(const Rig& rig, VideoTime time) {
  const double time_s = ToSeconds(time.time_since_epoch());
  Pose pose = ZeroPose(rig.skeleton);
  const auto swing = [&](int joint, const Eigen::Vector3d& axis, double rate, double size_rad) {
    pose[joint].rotation *=
        RotationBy(axis * size_rad * (std::sin(rate * time_s) + std::sin(0.618 * rate * time_s)) / 2);
  };
  swing(rig.humanoid[Role::kLeftUpperArm], Eigen::Vector3d::UnitZ(), 4.1, 1.1);
  swing(rig.humanoid[Role::kRightUpperArm], Eigen::Vector3d::UnitZ(), 2.9, 1.1);
  swing(rig.humanoid[Role::kLeftLowerArm], Eigen::Vector3d::UnitZ(), 5.3, 0.8);
  swing(JointNamed(rig.skeleton, "Spine"), Eigen::Vector3d::UnitZ(), 3.4, 0.3);
  return pose;
}

struct LiveRun {
  Duration delay;
  double worst_miss_m = 0;  // Of the hips, in the last second.
  bool is_always_tracking = true;
};

LiveRun RunLive(Duration camera_delay) {
  // A flat silhouette has no front or back, so the network is often wrong, and the delay may take three searches.
  constexpr Duration kStep = 10ms, kLength = 9s, kThinking = 700ms;
  const SharedRig rig = MakeRig(PersonSkeleton());
  const SuitRecording suit = AsRecording(*rig);
  const Body body(suit);
  const Camera camera = WideCamera().ScaledTo({640, 360}).value();
  const auto handover = std::make_shared<Handover>();
  LivePlacer placer(suit, handover);
  LiveTracker tracker({suit}, camera, {}, MakeCpuBackend(), handover);
  Perception perception = PerceptionOf(camera, EmptyStage(camera.size));

  LiveRun run;
  VideoTime frame_time;
  std::optional<std::pair<VideoTime, DelayAnswer>> answer;
  for (VideoTime now; now < VideoTime(kLength); now += kStep) {
    Pose pose = Conducting(*rig, now);
    const Eigen::Vector3d true_hips = kStageFromLiveSuit * pose[0].translation;
    pose[0].translation.z() += 0.03 * ToSeconds(now.time_since_epoch());
    const Placed placed = placer.Place({now, now == VideoTime() ? 0 : ToSeconds(kStep)}, pose);
    if (now > VideoTime(kLength - 1s)) {
      run.worst_miss_m = std::max(run.worst_miss_m, (pose[0].translation - true_hips).norm());
      run.is_always_tracking &= placed.status.state == TrackingState::kTracking;
    }

    tracker.Collect();
    if (frame_time <= now + std::min(tracker.delay(), Duration())) {
      PosedBody posed{.parent_from_joint = Conducting(*rig, frame_time - camera_delay)};
      body.Apply(posed);
      Frame frame = Photograph(camera, body, posed, {kStageFromLiveSuit * posed.centre_in_suit, -0.7});
      frame.set_time(frame_time);
      perception.SetFrame(frame.view(), 1);
      tracker.Expect(frame_time);
      FitBatch batch;
      tracker.Plan(perception, {}, batch);
      batch.Run();
      tracker.Conclude(perception);
      perception.EndFrame();
      frame_time += 4 * kStep;
    }
    if (const std::optional<DelayQuestion> question = tracker.TakeQuestion())
      answer = {now + kThinking, Answer(*question)};
    if (answer && answer->first == now) tracker.Conclude(answer->second);
  }
  run.delay = tracker.delay();
  return run;
}

class LiveDelay : public testing::TestWithParam<int> {};

TEST_P(LiveDelay, IsFoundFromTheMotion) {
  const Duration delay = std::chrono::milliseconds(GetParam());
  const LiveRun run = RunLive(delay);
  EXPECT_NEAR(ToSeconds(run.delay), ToSeconds(delay), 0.01);
  EXPECT_LT(run.worst_miss_m, 0.06);
  EXPECT_TRUE(run.is_always_tracking);
}

INSTANTIATE_TEST_SUITE_P(Milliseconds, LiveDelay, testing::Values(-250, 65, 900));

SharedPose PoseAtHeight(int time_ms, bool begins_epoch = false) {
  return std::make_shared<const ReportedPose>(ReportedPose{
      VideoTime(time_ms * 1ms), 0.005, begins_epoch, true, {{.translation = {0, static_cast<double>(time_ms), 0}}}});
}

double HeightAt(const PoseLookup& poses, int time_ms) {
  Pose pose;
  poses(SuitTime(time_ms * 1ms), pose);
  return pose[0].translation.y();
}

TEST(PoseHistory, KeepsPosesAroundATimeAlsoThoseStillToCome) {
  PoseHistory history;
  for (int time_ms = 0; time_ms <= 500; time_ms += 5) history.Add(PoseAtHeight(time_ms));
  const PoseLookup kept = history.Keep(VideoTime(498ms));
  for (int time_ms = 505; time_ms <= 2000; time_ms += 5) history.Add(PoseAtHeight(time_ms));
  history.ForgetBefore(VideoTime(1900ms));
  for (const int time_ms : {371, 498, 633}) EXPECT_NEAR(HeightAt(kept, time_ms), time_ms, 1e-6);
  EXPECT_LT(HeightAt(kept, 2000), 700);
  EXPECT_GT(HeightAt(kept, 0), 300);
}

TEST(PoseHistory, BlendsNeitherAcrossAnEpochNorALongGap) {
  PoseHistory history;
  for (const int time_ms : {0, 10, 20, 30, 600}) history.Add(PoseAtHeight(time_ms, time_ms == 20));
  EXPECT_EQ(HeightAt(history.Keep(VideoTime(5ms)), 25), 10);
  EXPECT_EQ(HeightAt(history.Keep(VideoTime(25ms)), 5), 20);
  EXPECT_TRUE(history.Covers(VideoTime(30ms)));
  EXPECT_FALSE(history.Covers(VideoTime(300ms)));
  EXPECT_FALSE(history.Covers(VideoTime(601ms)));
}

}  // namespace
}  // namespace driftless
