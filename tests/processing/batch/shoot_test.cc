#include "formats/bvh/bvh.h"
#include "tests/motion/sample_clips.h"
#include "tests/processing/batch/batch_fixture.h"

namespace driftless {
namespace {

using testing::AllOf;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::Not;

class ShootTest : public BatchFixture {
 protected:
  void SetUp() override { std::filesystem::create_directory(File("suits")); }

  void Cut(const std::string& folder, int from_s, int seconds, const std::string& name) const {
    const Clip whole = ReadBvh(File(folder + "/suit.bvh"));
    Clip take(whole.skeleton(), whole.frame_time_s(),
              {whole.Values(from_s * kSuitRate).data(), whole.Values((from_s + seconds) * kSuitRate).data()});
    take.ScaleLengths(0.01);
    scratch_.Write("suits/" + name, BvhText(take));
  }

  Arguments Call(const std::string& video, Arguments more) const {
    more.insert(more.end(), {"--video", File(video), "--suit", File("suits"), "--camera", File("day/camera.yml")});
    return more;
  }
};

// The simulated actor goes through the same moves every 11 s, with other gestures.
TEST_F(ShootTest, LocatesTakesOfOneChoreographyAndResumes) {
  Simulate("day", 5, 40);
  Simulate("elsewhere", 6, 5);
  Cut("day", 34, 4, "a late.bvh");
  Cut("elsewhere", 0, 3, "stranger.bvh");
  scratch_.Write("suits/0 broken.bvh", "HIERARCHY");
  const Arguments call = Call("day/video.mp4", {"--out", File("out"), "--save-profile", File("actor.json")});
  ProgramRun run = Process(call);
  EXPECT_EQ(run.exit_code, 1);
  EXPECT_NEAR(OffsetIn(Row(run, "a late.bvh")), 34 + kSuitStartS, 0.03);
  EXPECT_THAT(Row(run, "stranger.bvh"), HasSubstr("Not found in"));
  EXPECT_THAT(Row(run, "0 broken.bvh"), HasSubstr("failed"));
  EXPECT_THAT(run.out, AllOf(Not(HasSubstr("ambiguous")), HasSubstr("profile was learnt")));
  ASSERT_THAT(NamesIn("out"), ElementsAre("a late.bvh"));
  EXPECT_EQ(ReadBvh(File("out/a late.bvh")).frame_count(), 4 * kSuitRate);
  const std::string profile = ReadBytes(File("actor.json"));
  EXPECT_THAT(profile, HasSubstr("driftless_profile"));

  // A take that is added later gets the same body.
  std::filesystem::remove(File("suits/stranger.bvh"));
  std::filesystem::remove(File("suits/0 broken.bvh"));
  Cut("day", 1, 3, "b.early.BVH");
  run = Process(call);
  EXPECT_EQ(run.exit_code, 0) << run.err;
  EXPECT_THAT(Row(run, "a late.bvh"), HasSubstr("skipped"));
  EXPECT_NEAR(OffsetIn(Row(run, "b.early.BVH")), 1 + kSuitStartS, 0.03);
  EXPECT_THAT(Row(run, "b.early.BVH"), Not(HasSubstr("learnt")));
  EXPECT_THAT(NamesIn("out"), ElementsAre("a late.bvh", "b.early.bvh"));
  EXPECT_EQ(ReadBytes(File("actor.json")), profile);
}

TEST_F(ShootTest, FindsATakeAfterTheLensWasCovered) {
  Simulate("day", 5, 12);
  ASSERT_EQ(RunProgram({"ffmpeg", "-v", "error", "-i", File("day/video.mp4"), "-vf",
                        "drawbox=color=0x282018:t=fill:enable='between(t,2,4)'", File("covered.mp4")})
                .exit_code,
            0);
  Cut("day", 6, 5, "later.bvh");
  const ProgramRun run =
      Process(Call("covered.mp4", {"--background", File("day/background.mp4"), "--out", File("out")}));
  EXPECT_EQ(run.exit_code, 0) << run.out;
  EXPECT_NEAR(OffsetIn(Row(run, "later.bvh")), 6 + kSuitStartS, 0.03);
}

TEST_F(ShootTest, SaysWhatTheMotionCannotTell) {
  Simulate("day", 5, 4);
  ASSERT_EQ(RunProgram({"ffmpeg", "-v", "error", "-stream_loop", "1", "-i", File("day/video.mp4"), "-c", "copy",
                        File("twice.mp4")})
                .exit_code,
            0);
  Cut("day", 0, 3, "take.bvh");
  const Arguments more = {"--background", File("day/background.mp4"), "--out", File("out")};
  ProgramRun run = Process(Call("twice.mp4", more));
  EXPECT_EQ(run.exit_code, 0) << run.err;
  EXPECT_THAT(Row(run, "take.bvh"), AllOf(HasSubstr("done, ambiguous"), HasSubstr("fits about as well at")));
  EXPECT_THAT(Row(Process(Call("twice.mp4", more)), "take.bvh"), HasSubstr("skipped, ambiguous"));

  Cut("day", 0, 3, "copy.bvh");
  run = Process(Call("day/video.mp4", more));
  EXPECT_THAT(Row(run, "copy.bvh"), AllOf(HasSubstr("ambiguous"), HasSubstr("take.bvh claims this stretch too")));
}

// The second actor is the first, laid over the picture from 5 s later.
TEST_F(ShootTest, SolvesTwoActorsTogetherWhereTheyOverlap) {
  Simulate("day", 5, 7);
  ASSERT_EQ(RunProgram({"ffmpeg", "-v", "error", "-i", File("day/background.mp4"), "-i", File("day/video.mp4"), "-ss",
                        "5", "-i", File("day/video.mp4"), "-filter_complex", "maskedmax", "-t", "6", "-crf", "12",
                        File("duet.mp4")})
                .exit_code,
            0);
  for (const char* actor : {"suits/ada", "suits/ben"}) std::filesystem::create_directory(File(actor));
  Cut("day", 0, 2, "ada/take.bvh");
  Cut("day", 3, 2, "ada/solo.bvh");
  Cut("day", 5, 2, "ben/take.bvh");
  Cut("day", 3, 2, "ben/astray.bvh");  // It would be the same person as the take that it copies.
  const Arguments call = {"--video",        File("duet.mp4"),
                          "--camera",       File("day/camera.yml"),
                          "--background",   File("day/background.mp4"),
                          "--suit",         File("suits/ada"),
                          "--suit",         File("suits/ben/"),
                          "--out",          File("out"),
                          "--status",       File("out"),
                          "--save-profile", File("ada.json"),
                          "--save-profile", File("ben.json"),
                          "--height",       "1.6",
                          "--height",       "1.8"};
  const std::string ada = File("suits/ada/take.bvh"), solo = File("suits/ada/solo.bvh"),
                    ben = File("suits/ben/take.bvh");
  const ProgramRun run = Process(call);
  EXPECT_EQ(run.exit_code, 0) << run.out << run.err;
  EXPECT_THAT(Row(run, ada), AllOf(HasSubstr("solved with " + ben), Not(HasSubstr("claims"))));
  EXPECT_THAT(Row(run, ben), AllOf(HasSubstr("solved with " + ada), HasSubstr("profile was learnt")));
  EXPECT_THAT(Row(run, solo), AllOf(HasSubstr("astray.bvh claims this stretch too"), Not(HasSubstr("solved"))));
  for (const std::string& take : {ada, ben}) EXPECT_NEAR(OffsetIn(Row(run, take)), kSuitStartS, 0.05);
  EXPECT_THAT(NamesIn("out"),
              testing::IsSupersetOf({"solo-ada.bvh", "take-ada.bvh", "take-ben.bvh", "take-ben.status.csv"}));
  EXPECT_NE(ReadBytes(File("ada.json")), ReadBytes(File("ben.json")));
  EXPECT_THAT(Process(call).out, HasSubstr("0 done, 4 skipped"));
}

TEST_F(ShootTest, WrongCalls) {
  ExpectWrongCall(Call("day.mp4", {"--out", File("suits/")}), "overwritten");
  ExpectWrongCall(Call("day.mp4", {"--out", File("out"), "--time-offset", "3"}), "--time-offset");
  ExpectWrongCall(Call("day.mp4", {"--out", File("out"), "--overlay", File("all.mp4")}), "--overlay");
  ExpectWrongCall(Call("day.mp4", {"--out", File("out"), "--suit", File("suits/")}), "given twice");
  ExpectWrongCall(Call("day.mp4", {"--out", File("out"), "--suit", File("."), "--save-profile", File("a.json")}),
                  "one --save-profile for each");
  EXPECT_THAT(NamesIn("."), ElementsAre("suits"));
}

}  // namespace
}  // namespace driftless
