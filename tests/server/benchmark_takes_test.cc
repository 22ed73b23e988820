// Accuracy on takes that the project did not make, by a scorer that it did not write.

#include "tests/server/take_fixture.h"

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

const Words kRendered = {"walk", "jumps", "climb", "glide", "cartwheel", "keyed"};
const Words kReal = {"real-beam-1", "real-beam-3", "real-walk"};

TEST(BenchmarkTakes, Rendered) { ExpectScore(kRendered, {"--max", "root_cm=5.5", "--max", "shake_mm=4"}); }

TEST(BenchmarkTakes, RenderedCausal) { ExpectScore(kRendered, {"--args=--causal", "--max", "root_cm=7.5"}); }

TEST(BenchmarkTakes, Real) { ExpectScore(kReal, {"--max-each", "root_cm=11"}); }

TEST(BenchmarkTakes, RealCausal) { ExpectScore(kReal, {"--args=--causal", "--max-each", "root_cm=11"}); }

TEST(BenchmarkTakes, AHardSceneIsNotTakenForAMismatch) { ExpectScore({"clutter"}, {"--max", "root_cm=30"}); }

}  // namespace
}  // namespace driftless
