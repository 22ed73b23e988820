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
  ExpectScore(kRendered, {"--max=root_cm=2.7", "--max-each=root_cm=5", "--max=p95_cm=7", "--max=joints_cm=4.5",
                          "--max=skate_cm_s=3", "--max=shake_mm=4"});
}

TEST(BenchmarkTakes, RenderedWithNoBackground) { ExpectScore(kRendered, {"--no-background", "--max=root_cm=2.9"}); }

TEST(BenchmarkTakes, RenderedCausal) {
  ExpectScore(kRendered, {"--args=--causal", "--max=root_cm=6", "--max-each=root_cm=12", "--max=p95_cm=15",
                          "--max=joints_cm=8", "--max=skate_cm_s=5", "--max=shake_mm=8"});
}

TEST(BenchmarkTakes, RealInMotion) { ExpectScore(kRealInMotion, {"--max=root_cm=4.7", "--max=path_cm=3"}); }

TEST(BenchmarkTakes, RealInMotionCausal) { ExpectScore(kRealInMotion, {"--args=--causal", "--max=root_cm=11"}); }

TEST(BenchmarkTakes, RealOnOneSpot) {
  ExpectScore({"real-room"}, {"--max=root_cm=4", "--max=path_cm=2"});
  ExpectScore({"real-sit"}, {"--max=root_cm=5", "--max=path_cm=2"});
}

TEST(BenchmarkTakes, RealOnOneSpotCausal) { ExpectScore(kRealOnOneSpot, {"--args=--causal", "--max-each=root_cm=7"}); }

}  // namespace
}  // namespace driftless
