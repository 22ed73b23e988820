#include <nlohmann/json.hpp>

#include "processing/inspect/pose_lines.h"
#include "processing/inspect/stream_recording.h"
#include "tests/motion/rig/sample_rigs.h"

namespace driftless {
namespace {

ActorPose TrackedActor() {
  ActorPose actor = SampleActor();
  actor.name = "A\x1b[2Jda\n";
  actor.pose[0].translation = {1, 0.9, -2.5};
  actor.time_code = TimeCode{1, 2, 3, 4, 30, true};
  actor.face = {{"jawOpen", 0.25}};
  actor.status = {.state = TrackingState::kTracking,
                  .covariance = Eigen::Vector3d(0, 0, 1e-4).asDiagonal(),
                  .contacts = {.left_foot = true, .right_hand = true}};
  return actor;
}

TEST(PoseLinesTest, PrintsALineThatIsSafeOnATerminal) {
  EXPECT_EQ(ReadableLine(TrackedActor(), 59.9),
            "A\\x1B[2Jda\\x0A   60 Hz  tracking    hips   1.000  0.900  -2.500 m  +-2.0 cm  01:02:03;04  left_foot "
            "right_hand");
}

TEST(PoseLinesTest, PrintsJsonWithTheJointsInTheWorld) {
  const ActorPose actor = TrackedActor();
  const nlohmann::json line = nlohmann::json::parse(JsonLine(actor, "::1", 2));
  EXPECT_EQ(line["name"], actor.name);
  EXPECT_EQ(line["face"]["jawOpen"], 0.25);
  EXPECT_NEAR(line["radius95_m"], 0.0196, 1e-4);
  ASSERT_EQ(line["joints"].size(), actor.pose.size());
  for (const nlohmann::json& joint : line["joints"]) {
    const std::vector<double> position = joint["position_m"], rotation = joint["rotation_xyzw"];
    const Rigid3d printed{Eigen::Quaterniond(rotation.data()), Eigen::Vector3d(position.data())};
    EXPECT_THAT(printed, IsPlacedAs(WorldFromJoint(actor, joint["name"].get<std::string>())));
  }
}

TEST(StreamRecordingTest, TakesTheFrameTimeFromTheSenderOrElseFromArrivals) {
  StreamRecording stamped, unstamped;
  ActorPose actor = SampleActor();
  ServerTime arrival;
  for (const double time_s : {100.0, 100.01, 100.02, 0.0, 0.01}) {
    arrival += std::chrono::milliseconds(40);
    actor.stamp = {SenderStamp::Unit::kSeconds, time_s};
    stamped.Add(actor, arrival);
    actor.stamp = {};
    unstamped.Add(actor, arrival);
  }
  EXPECT_NEAR(stamped.ToClip().frame_time_s(), 0.01, 1e-9);
  EXPECT_NEAR(unstamped.ToClip().frame_time_s(), 0.04, 1e-9);
}

TEST(StreamRecordingTest, GoesOnWithOtherLengthsAndEndsAtOtherJoints) {
  StreamRecording recording;
  const ActorPose taller = SampleActor(2, SampleRig(1.1));
  EXPECT_EQ(recording.Add(SampleActor(), {}), std::nullopt);
  EXPECT_EQ(recording.Add(taller, {}), std::nullopt);
  EXPECT_THAT(recording.Add(SampleActor(3, SampleRig(1, false)), {}),
              testing::Optional(testing::HasSubstr("skeleton")));
  EXPECT_EQ(recording.Add(SampleActor(), {}), std::nullopt);
  const Clip clip = recording.ToClip();
  ASSERT_EQ(clip.frame_count(), 2);
  EXPECT_THAT(WorldPosition(clip, 1, "LeftHand"), IsWithin(1e-6, WorldFromJoint(taller, "LeftHand").translation));
}

TEST(StreamRecordingTest, WritesAnyJointNameSoThatItCanBeRead) {
  Rig rig = *SampleRig();
  rig.skeleton.joints[1].name = "a\n} b";
  rig.skeleton.joints[2].name = "";
  StreamRecording recording;
  recording.Add(SampleActor(1, std::make_shared<Rig>(rig)), {});
  const Clip clip = ParseBvh(BvhText(recording.ToClip()));
  EXPECT_EQ(clip.skeleton().joints[1].name, "a?__b");
  EXPECT_EQ(clip.skeleton().joints[2].name, "joint_2");
}

}  // namespace
}  // namespace driftless
