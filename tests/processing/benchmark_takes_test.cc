// Accuracy on takes that the project did not make, by a scorer that it did not write.

#include "tests/processing/take_fixture.h"

namespace driftless {
namespace {

void ExpectScore(const Words& takes, const Words& flags) {
  DRIFTLESS_SKIP_WITHOUT_SHARED("takes");
  Words command = {"python3", "-B", SharedPath("score.py"), "--program", DRIFTLESS_PROGRAM};
  command.insert(command.end(), flags.begin(), flags.end());
  for (const std::string& take : takes) command.push_back(SharedPath("takes") / take);
  const ProgramRun run = RunProgram(command);
  EXPECT_EQ(run.exit_code, 0) << run.out << run.err;
}

const Words kRendered = {"walk", "jumps", "climb", "glide", "cartwheel", "keyed", "clutter", "duet"};
const Words kRealInMotion = {"real-vault-1", "real-vault-2", "real-bar-1", "real-beam-1", "real-beam-3", "real-walk"};
const Words kRealOnOneSpot = {"real-room", "real-sit"};

// The limits leave a little room, as the network's last digits differ from one processor to another.
TEST(BenchmarkTakes, Rendered) {
  ExpectScore(kRendered, {"--max=root_cm=2", "--max-each=root_cm=3.5", "--max=p95_cm=4.5", "--max=joints_cm=2.5",
                          "--max=skate_cm_s=3", "--max=shake_mm=4"});
}

// The other takes go without one below, where they have no calibration either.
TEST(BenchmarkTakes, RenderedWithNoBackground) {
  ExpectScore({"glide", "keyed", "duet"}, {"--no-background", "--max=root_cm=2.5"});
}

TEST(BenchmarkTakes, RenderedCausal) {
  ExpectScore(kRendered, {"--args=--causal", "--max=root_cm=3.3", "--max-each=root_cm=7", "--max=p95_cm=8",
                          "--max=joints_cm=8", "--max=skate_cm_s=5", "--max=shake_mm=8"});
}

TEST(BenchmarkTakes, RealInMotion) { ExpectScore(kRealInMotion, {"--max=root_cm=4.9", "--max=path_cm=3"}); }

TEST(BenchmarkTakes, RealInMotionCausal) { ExpectScore(kRealInMotion, {"--args=--causal", "--max=root_cm=11"}); }

TEST(BenchmarkTakes, RealOnOneSpot) {
  ExpectScore({"real-room"}, {"--max=root_cm=4", "--max=path_cm=2"});
  ExpectScore({"real-sit"}, {"--max=root_cm=5", "--max=path_cm=2"});
}

TEST(BenchmarkTakes, RealOnOneSpotCausal) { ExpectScore(kRealOnOneSpot, {"--args=--causal", "--max-each=root_cm=7"}); }

TEST(BenchmarkTakes, OnAllFours) { ExpectScore({"all-fours"}, {"--max=root_cm=3.5"}); }

TEST(BenchmarkTakes, WithRealSensors) { ExpectScore({"imu-a"}, {"--max=root_cm=3.6"}); }

TEST(BenchmarkTakes, WithNoCalibration) {
  ExpectScore({"walk", "jumps", "climb", "cartwheel", "clutter", "imu-a"},
              {"--no-camera", "--no-background", "--max=root_cm=3", "--max-each=root_cm=5"});
}

// The bar's result moves by half a centimetre with the libraries' versions.
TEST(BenchmarkTakes, RealWithNoCalibration) {
  ExpectScore({"real-room", "real-sit", "real-bar-1"},
              {"--no-camera", "--no-background", "--max=root_cm=5", "--max-each=root_cm=8"});
}

TEST(BenchmarkTakes, HandHeld) { ExpectScore({"follow"}, {"--max=root_cm=3"}); }

TEST(BenchmarkTakes, WithTwoCameras) {
  ExpectScore({"glide", "clutter"}, {"--two-cameras", "--max-each=root_cm=1.4"});
  ExpectScore({"real-room"}, {"--two-cameras", "--max=root_cm=3.6"});
}

TEST(BenchmarkTakes, WithTwoCamerasAndNoCalibration) {
  ExpectScore({"glide", "clutter"}, {"--two-cameras", "--no-camera", "--max-each=root_cm=3"});
}

// Scores a take with a mishap in it, and returns what `process` said.
std::string ScoreSpoilt(const std::string& take, const Words& mishap, const Words& flags) {
  const ScratchFolder folder;
  Words command = {"python3", "-B", SharedPath("spoil.py"), SharedPath("takes") / take, folder / "spoilt"};
  command.insert(command.end(), mishap.begin(), mishap.end());
  EXPECT_EQ(RunProgram(command).exit_code, 0);
  const std::string program = folder.Write("telling", "#!/bin/sh\nexec \"$DRIFTLESS\" \"$@\" >\"$SUMMARY\"\n");
  std::filesystem::permissions(program, std::filesystem::perms::owner_all);
  command = {"env",
             std::string("DRIFTLESS=") + DRIFTLESS_PROGRAM,
             "SUMMARY=" + std::string(folder / "summary"),
             "python3",
             "-B",
             SharedPath("score.py"),
             "--program",
             program,
             folder / "spoilt"};
  command.insert(command.end(), flags.begin(), flags.end());
  const ProgramRun run = RunProgram(command);
  EXPECT_EQ(run.exit_code, 0) << run.out << run.err;
  return ReadBytes(folder / "summary");
}

TEST(BenchmarkTakes, WithADriftingSensor) {
  DRIFTLESS_SKIP_WITHOUT_SHARED("takes");
  EXPECT_THAT(ScoreSpoilt("climb", {"sensor-yaw", "LeftUpLeg", "30"}, {"--max=root_cm=3.2", "--max=joints_cm=3.4"}),
              testing::ContainsRegex(R"(heading drifts during the take \(LeftUpLeg by [0-9]+ degrees\))"));
}

TEST(BenchmarkTakes, AShortTakeThatGrazesTheStartOfAnotherVideoIsRefused) {
  DRIFTLESS_SKIP_WITHOUT_SHARED("takes");
  const std::filesystem::path sit = SharedPath("takes/real-sit");
  const ScratchFolder scratch;
  const ProgramRun run =
      RunProgram({DRIFTLESS_PROGRAM, "process", "--video", sit / "video.mp4", "--camera", sit / "camera.yml", "--suit",
                  SharedPath("takes/real-vault-1/suit.bvh"), "--out", scratch / "fused.bvh"});
  EXPECT_THAT(run.err, testing::HasSubstr("moves otherwise"));
}

TEST(BenchmarkTakes, WithARaisedTripod) {
  DRIFTLESS_SKIP_WITHOUT_SHARED("takes");
  const auto warning = testing::HasSubstr("cm higher than its calibration says");
  EXPECT_THAT(ScoreSpoilt("jumps", {"tripod-raised", "0.3"}, {"--max=root_cm=8"}), warning);
  EXPECT_THAT(ScoreSpoilt("jumps", {"tripod-raised", "0.1"}, {"--max=root_cm=8", "--args=--height 1.77"}), warning);
}

}  // namespace
}  // namespace driftless
