#include "simulation/replay/take_source.h"

#include "tests/formats/takes/sample_take.h"
#include "tests/support/files.h"

namespace driftless {
namespace {

std::vector<TimedPose> PlayTake(const std::string& bytes, TakeSourceOptions options) {
  constexpr std::size_t kMost = 30;
  const ScratchFolder scratch;
  options.recorded_name = "Ada";
  TakeSource source(std::make_shared<const TakeReader>(scratch.Write("take.mcap", bytes)), options);
  std::vector<TimedPose> poses;
  for (auto pose = source.Next(); pose && poses.size() < kMost; pose = source.Next()) poses.push_back(*pose);
  return poses;
}

double HipsX(const TimedPose& pose) { return pose.actor.pose[0].translation.x(); }

TEST(TakeSourceTest, PlaysTheSamplesOrTheLivePosesAtTheirTimes) {
  const std::vector<TimedPose> samples = PlayTake(WriteSampleTake().bytes, {.id = 3, .name = "Other"});
  ASSERT_EQ(samples.size(), kSampleSteps);
  EXPECT_EQ(samples[5].time, SampleTime(5).time_since_epoch());
  EXPECT_EQ(samples[5].actor.stamp.value, 0.5);
  EXPECT_EQ(samples[5].actor.id, 3);
  EXPECT_EQ(samples[5].actor.name, "Other");
  EXPECT_EQ(HipsX(samples[5]), 5);
  EXPECT_EQ(HipsX(PlayTake(WriteSampleTake().bytes, {.plays_live = true}).at(5)), -5);
}

TEST(TakeSourceTest, LoopsWithStampsThatGoOn) {
  const std::vector<TimedPose> poses = PlayTake(WriteSampleTake().bytes, {.loops = true});
  EXPECT_EQ(HipsX(poses.at(kSampleSteps + 1)), 1);
  EXPECT_NEAR(poses.at(kSampleSteps + 1).actor.stamp.value, 1.22, 1e-9);
}

TEST(TakeSourceTest, ResamplesButLeavesASilenceSilent) {
  MemorySink sink;
  TakeWriter writer({}, sink);
  writer.Write(TakeActor{.name = "Ada"});
  const SharedRig rig = SampleRig();
  for (const int step : {3, 4, 40, 41})
    writer.Write(SuitRecord{.time = SampleTime(step), .actor = SamplePose(step, rig)});
  writer.Finish();
  std::vector<double> places, times_s;
  for (const TimedPose& pose : PlayTake(sink.bytes, {.rate_hz = 20})) {
    places.push_back(HipsX(pose));
    times_s.push_back(ToSeconds(pose.time));
  }
  EXPECT_THAT(places, testing::ElementsAre(3, 3.5, 4, 40, 40.5, 41));
  EXPECT_THAT(times_s, testing::ElementsAre(0.3, 0.35, 0.4, 4, 4.05, 4.1));
}

}  // namespace
}  // namespace driftless
