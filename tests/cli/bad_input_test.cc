#include <regex>

#include "tests/motion/sample_clips.h"
#include "tests/processing/take_fixture.h"

namespace driftless {
namespace {

using testing::HasSubstr;

constexpr int kFailure = 1;
constexpr int kWrongCall = 2;

class BadInputTest : public TakeFixture {
 protected:
  // One sentence that has `cause` in it, and no file of any kind.
  void ExpectRefusal(Flags flags, const std::string& cause, int exit_code = kFailure) const {
    SCOPED_TRACE(testing::PrintToString(flags));
    flags.emplace("--overlay", results_ / "overlay.mp4");
    const ProgramRun run = Process(flags);
    EXPECT_EQ(run.exit_code, exit_code);
    EXPECT_THAT(run.err, testing::AllOf(testing::MatchesRegex("driftless: [^\n]*\\.\n"), HasSubstr(cause)));
    EXPECT_EQ(run.out, "");
    EXPECT_TRUE(std::filesystem::is_empty(results_.path()));
  }
};

TEST_F(BadInputTest, MissingAndUnreadableFiles) {
  Simulate({{"--seconds", "1"}});
  const std::string noise = take_.Write("noise.dat", std::string("\x7f\x01\x02\0\xff", 5));
  const std::string empty = take_.Write("empty.dat", "");
  for (const std::string flag : {"--video", "--suit", "--camera", "--background", "--joint-map"}) {
    for (const std::string& file : {File("absent.dat"), noise, empty, take_.path().string()})
      ExpectRefusal({{flag, file}}, file);
  }
  ExpectRefusal({{"--suit", File("two\nlines.bvh")}}, R"(two\x0Alines.bvh)");
  ExpectRefusal({{"--out", File("absent/out.bvh")}}, "absent/out.bvh");
  ExpectRefusal({{"--overlay", File("absent/overlay.mp4")}}, "absent/overlay.mp4");
  ExpectRefusal({{"--overlay", results_ / "overlay.txt"}}, "overlay.txt");
}

TEST_F(BadInputTest, BrokenSuitFiles) {
  Simulate({{"--seconds", "1"}});
  const std::string text = ReadBytes(File("suit.bvh"));
  const std::string cut = text.substr(0, text.rfind(' ', text.size() * 2 / 3));
  ExpectRefusal({{"--suit", take_.Write("cut.bvh", cut)}}, "line " + std::to_string(std::ranges::count(cut, '\n') + 1));
  ExpectRefusal({{"--suit", take_.Write("nan.bvh", text.substr(0, text.rfind(' ')) + " nan\n")}}, "nan");
  ExpectRefusal({{"--suit", take_.Write("still.bvh", BvhText(StillClip(PersonSkeleton(), 0)))}}, "no motion");
  Skeleton shinless = PersonSkeleton();
  shinless.joints[JointNamed(shinless, "LeftFoot")].offset.setZero();
  ExpectRefusal({{"--suit", take_.Write("shinless.bvh", BvhText(StillClip(shinless, 9)))}},
                "LeftFoot are in one place");
  Skeleton legless =
      SkeletonFromOutline("Hips(Spine(Head,LeftArm(LeftForeArm(LeftHand)),RightArm(RightForeArm(RightHand))))");
  legless.joints[0].channels = PersonSkeleton().joints[0].channels;
  ExpectRefusal({{"--suit", take_.Write("bust.bvh", BvhText(StillClip(legless, 9)))}}, "leg");
}

TEST_F(BadInputTest, PicturesThatDoNotFitTheCalibration) {
  Simulate({{"--seconds", "1"}});
  const std::string square = Ffmpeg({"-i", File("video.mp4"), "-vf", "crop=360:360"}, "square.mp4");
  ExpectRefusal({{"--video", square}}, "360x360");
  ExpectRefusal({{"--background", square}}, "360x360");
  const std::string huge = Ffmpeg({"-f", "lavfi", "-i", "color=s=8400x64", "-frames:v", "1"}, "huge.mp4");
  ExpectRefusal({{"--video", huge}}, "8K");
  const std::string camera = ReadBytes(File("camera.yml"));
  ExpectRefusal({{"--camera", take_.Write("lens.yml", camera.substr(0, camera.find("tvec")))}}, "has no tvec");
}

TEST_F(BadInputTest, AnActorWhoNeverAppears) {
  Simulate({{"--seconds", "2"}});
  const std::string empty = File("background.mp4");
  const std::string copy = Ffmpeg({"-i", empty}, "copy.mp4");
  ExpectRefusal({{"--video", copy}}, "shows no person");
  ExpectRefusal({{"--video", copy}, {"--causal", ""}, {"--time-offset", "0"}}, "shows no person");
  ExpectRefusal({{"--video", copy}, {"--background", kOmit}}, "shows no person");
  ExpectRefusal({{"--background", kOmit}, {"--key-color", "#ff00ff"}}, "--key-color");
}

TEST_F(BadInputTest, ATakeTooShortOrTooSmallIsNotCalledAMismatch) {
  Simulate({{"--seconds", "2"}});
  ExpectRefusal({{"--video", Ffmpeg({"-i", File("video.mp4"), "-frames:v", "1"}, "instant.mp4")}}, "half a second");
  ExpectRefusal({{"--video", Ffmpeg({"-i", File("video.mp4"), "-s", "64x36"}, "tiny.mp4")}}, "pixels tall");
}

TEST_F(BadInputTest, AVideoAndASuitOfDifferentTakes) {
  Simulate({{"--seed", "8"}, {"--seconds", "6"}});
  const std::string other = take_.Write("other.bvh", ReadBytes(File("suit.bvh")));
  Simulate({{"--seed", "7"}, {"--seconds", "6"}});  // The same moves, which the picture half bears out.
  ExpectRefusal({{"--suit", other}}, "do not belong together, for the video shows a person who moves otherwise");
  ExpectRefusal({{"--suit", other}, {"--time-offset", "0.5"}}, "do not belong together");
  ExpectRefusal({{"--suit", other}, {"--time-offset", "0.5"}, {"--causal", ""}}, "do not belong together");
  ExpectRefusal({{"--time-offset", "100"}}, "check --time-offset");
  ExpectRefusal({{"--time-offset", "-100"}, {"--causal", ""}}, "check --time-offset");
}

TEST_F(BadInputTest, ASuitFileThatStatesTheWrongRate) {
  Simulate({{"--seconds", "8"}});
  const std::string text = ReadBytes(File("suit.bvh"));
  for (const std::string stated : {"0.0416667", "0.02", "0.00833333"}) {
    const std::string wrong = std::regex_replace(text, std::regex("Frame Time: [0-9.]+"), "Frame Time: " + stated);
    ExpectRefusal({{"--suit", take_.Write(stated + ".bvh", wrong)}}, "moves as it would at 60;");
  }
}

TEST_F(BadInputTest, WrongCalls) {
  ExpectRefusal({{"--video", kOmit}}, "--video", kWrongCall);
  ExpectRefusal({{"--fast", ""}}, "--fast", kWrongCall);
  ExpectRefusal({{"--causal", ""}}, "--time-offset", kWrongCall);
  ExpectRefusal({{"--backend", "metal"}}, "--backend", kWrongCall);
  ExpectRefusal({{"--key-color", "#00ff00"}}, "--background", kWrongCall);
  for (const std::string number : {"nan", "1,5", "1e99", "soon"}) {
    ExpectRefusal({{"--time-offset", number}}, "--time-offset", kWrongCall);
    ExpectRefusal({{"--smooth", number}}, "--smooth", kWrongCall);
  }
  for (const std::string color : {"green", "#0f0", "#00ff0g", "#-0ff00"}) {
    ExpectRefusal({{"--background", kOmit}, {"--key-color", color}}, "#rrggbb", kWrongCall);
  }
  ExpectRefusal({{"--out", File("./suit.bvh")}}, "overwritten", kWrongCall);
  ExpectRefusal({{"--height", "175"}}, "--height", kWrongCall);
  ExpectRefusal({{"--without", "floor,gravity"}}, "'gravity' is unknown", kWrongCall);
  for (const char* flag : {"--status", "--report", "--save-profile"})
    ExpectRefusal({{flag, File("suit.bvh")}}, "overwritten", kWrongCall);
  ExpectRefusal({{"--overlay", File("video.mp4")}}, "overwritten", kWrongCall);
  EXPECT_EQ(RunProgram({DRIFTLESS_PROGRAM}).exit_code, kWrongCall);
  EXPECT_EQ(RunProgram({DRIFTLESS_PROGRAM, "simulate", "--out", results_.path(), "--seconds", "-1"}).exit_code,
            kWrongCall);
}

TEST_F(BadInputTest, AFailedRunKeepsAnEarlierResult) {
  Simulate({{"--seconds", "1"}});
  results_.Write("fused.bvh", "earlier");
  EXPECT_EQ(Process({{"--time-offset", "100"}}).exit_code, kFailure);
  EXPECT_EQ(ReadBytes(out()), "earlier");
}

}  // namespace
}  // namespace driftless
