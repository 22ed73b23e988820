// Both live halves on one thread and a made-up clock, so that every run is the same.

#include "server/live/live_feed.h"

#include "motion/rig/rig.h"
#include "server/live/live_placer.h"
#include "tests/tracking/stage.h"
#include "tracking/chamfer/cpu_backend.h"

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
  Tracker tracker({camera}, {}, MakeCpuBackend);
  LiveFeed feed({.suit = suit, .handover = handover}, std::array{CameraDelay()}, tracker);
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

    feed.Collect();
    if (frame_time <= now + std::min(feed.delay(0), Duration())) {
      PosedBody posed{.parent_from_joint = Conducting(*rig, frame_time - camera_delay)};
      body.Apply(posed);
      Frame frame = Photograph(camera, body, posed, {kStageFromLiveSuit * posed.centre_in_suit, -0.7});
      frame.set_time(frame_time);
      perception.SetFrame(frame.view(), 1);
      tracker.AddFrame(0, perception);
      feed.Publish();
      feed.WatchDelay(0, perception);
      perception.EndFrame();
      frame_time += 4 * kStep;
    }
    if (const std::optional<DelayQuestion> question = feed.TakeQuestion(0))
      answer = {now + kThinking, Answer(*question)};
    if (answer && answer->first == now) feed.Conclude(0, answer->second);
  }
  run.delay = feed.delay(0);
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
      VideoTime(time_ms * 1ms), 0.005, begins_epoch, {{.translation = {0, static_cast<double>(time_ms), 0}}}});
}

double HeightAt(const PoseHistory& history, int time_ms) {
  Pose pose;
  history.PoseAt(VideoTime(time_ms * 1ms), pose);
  return pose[0].translation.y();
}

TEST(PoseHistory, BlendsNeitherAcrossAnEpochNorALongGap) {
  PoseHistory history;
  for (const int time_ms : {0, 10, 20, 30, 600}) history.Add(PoseAtHeight(time_ms, time_ms == 20));
  EXPECT_EQ(HeightAt(history, 15), 10);
  EXPECT_EQ(HeightAt(history, 25), 25);
  EXPECT_TRUE(history.Covers(VideoTime(30ms)));
  EXPECT_FALSE(history.Covers(VideoTime(300ms)));
  EXPECT_FALSE(history.Covers(VideoTime(601ms)));
}

}  // namespace
}  // namespace driftless
