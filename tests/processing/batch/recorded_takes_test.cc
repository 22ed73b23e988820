#include "processing/batch/recorded_takes.h"

#include <thread>

#include "drivers/cameras/image_writer.h"
#include "drivers/cameras/video_reader.h"
#include "formats/bvh/bvh.h"
#include "formats/takes/take_writer.h"
#include "simulation/replay/bvh_source.h"
#include "tests/motion/sample_clips.h"
#include "tests/processing/batch/batch_fixture.h"
#include "tests/support/running_program.h"

namespace driftless {
namespace {

namespace fs = std::filesystem;
using testing::AllOf;
using testing::ElementsAre;
using testing::HasSubstr;

class RecordedTakesTest : public BatchFixture {
 protected:
  struct Streamer {
    std::string name;
    double seconds;
  };
  struct BytesSink : TakeSink {
    void Append(std::string_view more) override { bytes += more; }
    void Sync() override {}
    std::string bytes;
  };

  void SetUp() override { Simulate("sim", 2, 3); }

  // Each has a later start than the one before.
  std::string Record(const std::string& name, const std::vector<Streamer>& streamers = {{"Ada", 3}}) {
    BytesSink sink;
    started_ += std::chrono::minutes(1);
    TakeWriter writer({.name = "take",
                       .started = started_,
                       .calibrations = {is_calibrated_ ? ReadBytes(File("sim/camera.yml")) : ""}},
                      sink);
    writer.WriteBackground(0, EncodeImage(*VideoReader(File("sim/background.mp4")).Next(), ImageCodec::kPng));
    std::vector<SuitRecord> records;
    for (int number = 0; number < std::ssize(streamers); ++number) {
      writer.Write(TakeActor{.number = number, .name = streamers[number].name, .protocol = "driftless"});
      BvhSource source({.file = File("sim/suit.bvh"), .id = number});
      for (auto pose = source.Next(); pose && ToSeconds(pose->time) < streamers[number].seconds; pose = source.Next())
        records.push_back({VideoTime(FromSeconds(kSuitStartS)) + pose->time, 1.0 / kSuitRate, false, pose->actor});
    }
    std::ranges::sort(records, {}, &SuitRecord::time);
    for (const SuitRecord& record : records) writer.Write(record);
    VideoReader video(File("sim/video.mp4"));
    while (const auto frame = video.Next())
      writer.Write(VideoPacket{.time = frame->time, .bytes = EncodeImage(*frame, ImageCodec::kJpeg)});
    writer.Finish();
    fs::create_directories((scratch_ / name).parent_path());
    return scratch_.Write(name, sink.bytes);
  }

  std::chrono::system_clock::time_point started_;
  bool is_calibrated_ = true;
};

TEST_F(RecordedTakesTest, OneTakeGoesToAFileAndAGlimpseOfAnActorKeepsItsPlace) {
  const std::string take = Record("take.mcap", {{"Glimpse", 0.5}, {"Ada", 3}});
  const ProgramRun run = Process({take, "--causal", "--out", File("one.bvh")});
  ASSERT_EQ(run.exit_code, 0) << run.err;
  EXPECT_THAT(run.out, AllOf(HasSubstr("\"Glimpse\" streamed for under a second"), HasSubstr("Time offset")));
  EXPECT_NEAR(ReadBvh(File("one.bvh")).frame_count(), 3 * kSuitRate, 2);

  const ProcessOptions options = ReadRecordedTake(take, {.suits = {"unread.bvh", "ada.bvh"}}).job.options;
  ASSERT_EQ(options.actors.size(), 1U);
  EXPECT_EQ(options.actors[0].suit, "ada.bvh");
  EXPECT_EQ(options.actors[0].take_actor, 1);
  ExpectWrongCall({take, "--suit", "ada.bvh", "--out", File("two.bvh")}, "1 --suit for the 2 actors");
}

TEST_F(RecordedTakesTest, ThoseWithNoCalibrationShareOneIfTheCameraStandsAlike) {
  is_calibrated_ = false;
  Record("takes/a.mcap");
  Record("takes/b.mcap");
  Simulate("sim", 3, 3);
  Record("takes/elsewhere.mcap");
  const ProgramRun run = Process({File("takes"), "--out", File("out/")});
  ASSERT_EQ(run.exit_code, 0) << run.out << run.err;
  const std::size_t note = run.out.find("its camera was found in");
  EXPECT_NE(note, std::string::npos) << run.out;
  EXPECT_EQ(run.out.rfind("its camera was found in"), note) << run.out;
  EXPECT_LT((ReadBvh(File("out/a.bvh")).GetJoint(100, 0).translation -
             ReadBvh(File("out/b.bvh")).GetJoint(100, 0).translation)
                .norm(),
            8);

  Simulate("sim", 2, 3);
  Record("takes/0-later.mcap");
  EXPECT_THAT(Process({File("takes"), "--out", File("out/")}).out,
              testing::ContainsRegex("0-later.bvh\n *its camera was found in [^\n]*a.mcap"));
}

TEST_F(RecordedTakesTest, ABadTakeStopsNoOtherAndFinishedOnesAreSkipped) {
  const std::string first = Record("takes/a.mcap");
  const std::string second = Record("takes/b.MCAP");
  scratch_.Write("takes/bad\x1b[2J.mcap", "no take");
  scratch_.Write("takes/._a.mcap", "what macOS leaves on a card");
  Arguments call = {File("takes"), first,      "--out",     File("out"), "--format",
                    "csv",         "--status", File("out"), "--jobs",    "2"};
  ProgramRun run = Process(call);
  EXPECT_EQ(run.exit_code, 1);
  EXPECT_THAT(run.err, HasSubstr("1 of 3 takes failed"));
  EXPECT_THAT(Row(run, File(R"(takes/bad\x1B[2J.mcap)")), HasSubstr("failed"));
  EXPECT_EQ(run.out.find('\x1b'), std::string::npos);
  EXPECT_NEAR(OffsetIn(Row(run, first)), kSuitStartS, 0.03);
  ASSERT_THAT(NamesIn("out"), ElementsAre("a.csv", "a.status.csv", "b.csv", "b.status.csv"));
  EXPECT_EQ(ReadBytes(File("out/a.csv")), ReadBytes(File("out/b.csv")));  // Though they were solved at once.

  fs::last_write_time(File("out/b.status.csv"), fs::last_write_time(second) - std::chrono::seconds(1));
  run = Process(call);
  EXPECT_THAT(Row(run, first), HasSubstr("skipped"));
  EXPECT_NEAR(OffsetIn(Row(run, first)), kSuitStartS, 0.03);
  EXPECT_THAT(Row(run, second), HasSubstr("done"));

  call[0] = "--force";
  run = Process(call);
  EXPECT_EQ(run.exit_code, 0);
  EXPECT_THAT(Row(run, first), HasSubstr("done"));
}

TEST_F(RecordedTakesTest, JobsAtOnceNeitherSpoilNorMistakeEachOthersResults) {
  const std::string monday = Record("monday/take.mcap");
  const std::string tuesday = Record("tuesday/take.mcap");
  RunningProgram twin({DRIFTLESS_PROGRAM, "process", monday, "--out", File("out")});
  EXPECT_EQ(Process({monday, "--out", File("out")}).exit_code, 0);
  EXPECT_EQ(twin.Wait(std::chrono::minutes(5)).exit_code, 0);
  ASSERT_THAT(NamesIn("out"), ElementsAre("take.bvh"));
  EXPECT_NEAR(ReadBvh(File("out/take.bvh")).frame_count(), 3 * kSuitRate, 2);

  EXPECT_THAT(Row(Process({tuesday, "--out", File("out")}), tuesday),
              AllOf(HasSubstr("done"), HasSubstr("take~2.bvh")));
  const ProgramRun both = Process({tuesday, monday, "--out", File("out")});
  EXPECT_THAT(Row(both, tuesday), AllOf(HasSubstr("skipped"), HasSubstr("take~2.bvh")));
  EXPECT_THAT(Row(both, monday), AllOf(HasSubstr("skipped"), HasSubstr("take.bvh")));
}

TEST_F(RecordedTakesTest, ATakeThatGrowsWhileItIsSolvedIsNotFinished) {
  const std::string take = Record("take.mcap");
  fs::file_time_type changed = fs::last_write_time(take) - std::chrono::hours(1);
  fs::last_write_time(take, changed);
  RunningProgram solving({DRIFTLESS_PROGRAM, "process", take, "--causal", "--out", File("out")});
  for (; !solving.HasEnded(); std::this_thread::sleep_for(std::chrono::milliseconds(1)))
    fs::last_write_time(take, changed += std::chrono::milliseconds(1));
  EXPECT_THAT(solving.out(), HasSubstr("an input changed"));
  EXPECT_LT(fs::last_write_time(File("out/take.bvh")), fs::last_write_time(take));
}

TEST_F(RecordedTakesTest, ActorsNamesStayInTheFolderAndApart) {
  const std::string take = Record("duet.mcap", {{"../Ada", 3}, {"../ada", 3}});
  fs::create_directory(File("out"));
  scratch_.Write("out/duet-.._ada~2.bvh", "the user's own");
  EXPECT_THAT(Row(Process({take, "--force", "--out", File("out")}), take), HasSubstr("ada~2.bvh is there already"));
  EXPECT_EQ(ReadBytes(File("out/duet-.._ada~2.bvh")), "the user's own");
  EXPECT_THAT(Row(Process({take, "--actor", "../Ada", "--out", File("out")}), take), HasSubstr("out/duet-.._Ada.bvh"));
  EXPECT_THAT(Process({take, "--actor", "Cy", "--out", File("cy.bvh")}).err, HasSubstr("no actor \"Cy\""));
  ExpectWrongCall({take, "--out", File("one.bvh")}, "2 actors in the take and 1 --out");
}

TEST_F(RecordedTakesTest, ATakeThatIsCopiedAgainWholeIsSolvedAgain) {
  const std::string whole = ReadBytes(Record("take.mcap"));
  const std::string take = scratch_.Write("take.mcap", whole.substr(0, whole.size() - 50));
  const fs::file_time_type date = fs::last_write_time(take);
  EXPECT_THAT(Row(Process({take, "--causal", "--out", File("out")}), take), HasSubstr("done"));
  fs::last_write_time(scratch_.Write("take.mcap", whole), date);
  EXPECT_THAT(Row(Process({take, "--causal", "--out", File("out")}), take), HasSubstr("done"));
}

TEST_F(RecordedTakesTest, ABvhStandsInForASuitThatNeverStreamed) {
  const std::string take = Record("take.mcap", {});
  EXPECT_THAT(Process({take, "--out", File("one.bvh")}).err, HasSubstr("with --suit"));
  const ProgramRun run = Process({take, "--suit", File("sim/suit.bvh"), "--out", File("one.bvh")});
  EXPECT_EQ(run.exit_code, 0) << run.err;
}

TEST_F(RecordedTakesTest, WrongCalls) {
  const std::string take = Record("suit.mcap");
  const std::string other = scratch_.Write("other.mcap", "");
  ExpectWrongCall({take}, "--out is required");
  ExpectWrongCall({take, "--out", take}, "overwritten");
  ExpectWrongCall({"--out", other, take}, "never overwritten");
  ExpectWrongCall({take, "--suit", File("sim/suit.bvh"), "--out", File("sim")}, "overwritten");
  ExpectWrongCall({take, other, "--out", File("all.bvh")}, "one file for many takes");
  ExpectWrongCall({take, other, "--out", File("out"), "--report", File("all.html")}, "--report");
  ExpectWrongCall({take, other, "--out", File("out"), "--suit", File("sim/suit.bvh")}, "--suit");
  ExpectWrongCall({take, "--out", File("one.bvh"), "--format", "glb"}, "--format");
  ExpectWrongCall({take, "--out", File("out"), "--jobs", "0"}, "--jobs");
  ExpectWrongCall({take, "--out", File("out"), "--without", "gravity"}, "gravity");
  EXPECT_FALSE(fs::exists(File("out")));
}

}  // namespace
}  // namespace driftless
