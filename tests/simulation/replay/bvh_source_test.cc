#include "simulation/replay/bvh_source.h"

#include "tests/motion/rig/sample_rigs.h"
#include "tests/support/files.h"

namespace driftless {
namespace {

std::vector<TimedPose> PosesOf(const Clip& clip, BvhSourceOptions options, std::size_t most = 1000) {
  const ScratchFolder scratch;
  options.file = scratch.Write("take.bvh", BvhText(clip));
  BvhSource source(options);
  std::vector<TimedPose> poses;
  for (auto pose = source.Next(); pose && poses.size() < most; pose = source.Next()) poses.push_back(*pose);
  return poses;
}

Eigen::Vector3d HipsOf(const TimedPose& pose) { return pose.actor.pose[0].translation; }

TEST(BvhSourceTest, GivesEveryFrameWithItsTime) {
  const Clip clip = WalkingClip();
  const std::vector<TimedPose> poses = PosesOf(clip, {.id = 3, .name = "Ada"});
  ASSERT_EQ(poses.size(), clip.frame_count());
  for (int frame = 0; frame < clip.frame_count(); ++frame) {
    const ActorPose& actor = poses[frame].actor;
    EXPECT_THAT(WorldFromJoint(actor, "LeftFoot").translation, IsWithin(1e-6, WorldPosition(clip, frame, "LeftFoot")));
    EXPECT_NEAR(ToSeconds(poses[frame].time), frame / 60.0, 1e-8);
    EXPECT_NEAR(actor.stamp.value, frame / 60.0, 1e-8);
    EXPECT_EQ(actor.time_code, (TimeCode{.seconds = frame / 60, .frames = frame % 60, .frame_rate = 60}));
  }
  EXPECT_EQ(poses[0].actor.id, 3);
}

TEST(BvhSourceTest, SkipsARestFrameAlsoInALoopWhileTimeGoesOn) {
  Clip clip = WalkingClip();
  const Pose rest = ZeroPose(clip.skeleton());
  for (int joint = 0; joint < std::ssize(rest); ++joint) clip.SetJoint(0, joint, rest[joint]);
  const int frames = clip.frame_count() - 1;
  const std::vector<TimedPose> poses = PosesOf(clip, {.loops = true}, 3662);
  ASSERT_EQ(poses.size(), 3662);
  for (const int pose : {0, frames, 7 * frames}) {
    EXPECT_THAT(HipsOf(poses[pose]), IsWithin(1e-6, WorldPosition(clip, 1, "Hips")));
    EXPECT_NEAR(poses[pose].actor.stamp.value, pose / 60.0, 1e-8);
  }
  EXPECT_EQ(poses.back().actor.time_code, (TimeCode{.minutes = 1, .seconds = 1, .frames = 1, .frame_rate = 60}));
}

TEST(BvhSourceTest, ResamplesAtTheSameSpeed) {
  const std::vector<TimedPose> frames = PosesOf(WalkingClip(), {});
  const std::vector<TimedPose> poses = PosesOf(WalkingClip(), {.rate_hz = 240});
  ASSERT_EQ(poses.size(), 4 * frames.size() - 3);
  EXPECT_NEAR(ToSeconds(poses[41].time), 41 / 240.0, 1e-8);
  EXPECT_THAT(HipsOf(poses[41]),
              IsWithin(1e-6, Eigen::Vector3d(0.75 * HipsOf(frames[10]) + 0.25 * HipsOf(frames[11]))));
  const int leg = poses[0].actor.rig->humanoid[Role::kLeftUpperLeg];
  const auto turn_to = [&](const TimedPose& pose) {
    return frames[10].actor.pose[leg].rotation.angularDistance(pose.actor.pose[leg].rotation);
  };
  EXPECT_NEAR(turn_to(poses[41]) / turn_to(frames[11]), 0.25, 1e-4);
}

TEST(BvhSourceTest, RefusesAFileWithoutFrames) {
  EXPECT_THAT([] { PosesOf(StillClip(PersonSkeleton(), 0), {}); }, IsRefusedWith("take.bvh", "no frames"));
}

}  // namespace
}  // namespace driftless
