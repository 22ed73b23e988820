#include "processing/recorded_suit.h"

#include "tests/motion/rig/sample_rigs.h"

namespace driftless {
namespace {

// Actor 1 walks along X at 1 m/s from 2 s on, and arrives with a wobble of 1 ms.
std::vector<SuitRecord> Walk(double rate, int count) {
  const SharedRig rig = SampleRig(1, false);
  std::vector<SuitRecord> records;
  for (int index = 0; index < count; ++index) {
    const double time_s = index / rate;
    SuitRecord record{VideoTime(FromSeconds(2 + time_s + 0.001 * (index % 3 - 1))), index == 0 ? 0 : 1 / rate};
    record.actor = {.id = 1, .rig = rig, .pose = ZeroPose(rig->skeleton)};
    record.actor.pose[0].translation.x() = time_s;
    records.push_back(record);
  }
  return records;
}

RecordedSuit Resampled(const std::vector<SuitRecord>& records) {
  const auto cursor = [&records, next = std::size_t{0}]() mutable {
    return next < records.size() ? std::optional(records[next++]) : std::nullopt;
  };
  return ResampleSuit(cursor, cursor, 1, "Ada");
}

double RootX(const RecordedSuit& recorded, int frame) { return recorded.suit.clip.GetJoint(frame, 0).translation.x(); }

TEST(ResampleSuit, GivesAFrameForEachSampleThoughStampsAreWholeMilliseconds) {
  for (const double rate : {60.0, 59.94, 240.0}) {
    std::vector<SuitRecord> records = Walk(rate, 1200);
    for (int index = 1; index < 1200; ++index)
      records[index].step_s = (std::floor(1000 * index / rate) - std::floor(1000 * (index - 1) / rate)) / 1000;
    records.insert(records.begin() + 5, records[5])->actor.id = 0;
    const RecordedSuit recorded = Resampled(records);
    ASSERT_EQ(recorded.suit.clip.frame_count(), 1200);
    EXPECT_NEAR(1 / recorded.suit.clip.frame_time_s(), rate, 0.01);
    EXPECT_NEAR(ToSeconds(recorded.start.time_since_epoch()), 2, 0.001);
    for (const int frame : {0, 1, 700, 1199}) EXPECT_NEAR(RootX(recorded, frame), frame / rate, 1e-9);
  }
}

TEST(ResampleSuit, BridgesALossHoldsThroughABreakAndTakesOutALeap) {
  std::vector<SuitRecord> records = Walk(100, 600);
  for (int index = 400; index < 600; ++index) records[index].actor.pose[0].translation.x() += 50;
  records[400].follows_break = true;
  records.erase(records.begin() + 200, records.begin() + 400);
  records[105].step_s = 0.06;
  records.erase(records.begin() + 100, records.begin() + 105);
  const RecordedSuit recorded = Resampled(records);
  ASSERT_EQ(recorded.suit.clip.frame_count(), 600);
  EXPECT_NEAR(RootX(recorded, 102), 1.02, 1e-6);
  EXPECT_NEAR(RootX(recorded, 399), 1.99, 1e-6);
  EXPECT_NEAR(RootX(recorded, 500), 2.99, 0.002);
}

TEST(ResampleSuit, BridgesALossAlongTheCurve) {
  std::vector<SuitRecord> records = Walk(100, 300);
  for (int index = 0; index < 300; ++index) records[index].actor.pose[0].translation.x() = std::sin(0.05 * index);
  records[40].step_s = 0.19;
  records.erase(records.begin() + 22, records.begin() + 40);
  EXPECT_NEAR(RootX(Resampled(records), 31), std::sin(0.05 * 31), 0.01);  // A straight line misses by 0.11.
}

TEST(ResampleSuit, GivesPositionChannelsOnlyToJointsThatStretch) {
  std::vector<SuitRecord> records = Walk(60, 10);
  records[4].actor.pose[2].translation.y() += 0.01;
  const Clip clip = Resampled(records).suit.clip;
  EXPECT_EQ(clip.skeleton().joints[1].channels.size(), 3);
  EXPECT_THAT(clip.GetJoint(4, 2).translation, IsWithin(1e-9, records[4].actor.pose[2].translation));
}

TEST(ResampleSuit, GivesEachShapeAWeightInEveryFrame) {
  std::vector<SuitRecord> records = Walk(100, 400);
  for (int index = 50; index < 350; ++index) {
    if ((index >= 100 && index < 110) || (index >= 200 && index < 300)) continue;
    records[index].actor.face = {{"jawOpen", static_cast<float>(index) / 400}};
    if (index >= 120 && index < 130) records[index].actor.face.insert(records[index].actor.face.begin(), {"blink", 1});
  }
  records[155].step_s = 0.06;
  records.erase(records.begin() + 150, records.begin() + 155);
  const RecordedExtras extras = Resampled(records).extras;
  ASSERT_EQ(extras.face.size(), 2);
  const auto& [jaw, blink] = std::tie(extras.face[0], extras.face[1]);
  EXPECT_EQ(jaw.name, "jawOpen");
  ASSERT_EQ(jaw.weights.size(), 400);
  ASSERT_EQ(blink.weights.size(), 400);
  for (const auto& [frame, as_at] :
       {std::pair(49, 0), {50, 50}, {104, 104}, {152, 152}, {299, 199}, {300, 300}, {399, 349}})
    EXPECT_NEAR(jaw.weights[frame], as_at / 400.0, 1e-6) << frame;
  for (int frame = 0; frame < 400; ++frame) EXPECT_EQ(blink.weights[frame], frame >= 120 && frame < 130) << frame;
  EXPECT_THAT(extras.time_codes, testing::IsEmpty());
  EXPECT_THAT(extras.warnings, testing::IsEmpty());
}

TEST(ResampleSuit, KeepsALimitedNumberOfShapesAndSaysSo) {
  std::vector<SuitRecord> records = Walk(60, 300);
  for (int index = 0; index < 300; ++index) records[index].actor.face = {{std::to_string(index), 1}};
  const RecordedExtras extras = Resampled(records).extras;
  EXPECT_EQ(extras.face.size(), 256);
  EXPECT_THAT(extras.warnings, testing::ElementsAre(testing::Pair("Warning", testing::HasSubstr("256"))));
}

TEST(ResampleSuit, KeepsTimeCodesThatJumpAndCountsThroughThoseThatAreMissing) {
  const auto label = [](int index) { return TimeCodeAfter({index < 300 ? 10 : 7, 0, 0, 0, 30}, index / 60.0); };
  std::vector<SuitRecord> records = Walk(60, 400);
  for (int index = 10; index < 390; ++index) {
    if (index < 52 || index > 70) records[index].actor.time_code = label(index);
  }
  records[200].step_s = 101 / 60.0;
  records.erase(records.begin() + 100, records.begin() + 200);
  const RecordedExtras extras = Resampled(records).extras;
  ASSERT_EQ(extras.time_codes.size(), 400);
  for (int frame = 0; frame < 400; ++frame)
    ASSERT_EQ(TimeCodeText(extras.time_codes[frame]), TimeCodeText(label(frame))) << frame;
  EXPECT_THAT(extras.face, testing::IsEmpty());
}

TEST(ResampleSuit, RefusesNoMotionAndHoursOfSilence) {
  EXPECT_THAT([] { Resampled(Walk(60, 1)); }, IsRefusedWith("no motion", "Ada"));
  std::vector<SuitRecord> records = Walk(60, 10);
  records.back().time += std::chrono::hours(1000);
  EXPECT_THAT([&] { Resampled(records); }, IsRefusedWith("silence"));
}

}  // namespace
}  // namespace driftless
