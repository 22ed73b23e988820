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

const Words kRendered = {"walk", "jumps", "climb", "glide", "cartwheel", "keyed", "clutter", "duet"};
const Words kReal = {"real-beam-1", "real-beam-3", "real-walk"};

TEST(BenchmarkTakes, Rendered) {
  ExpectScore(kRendered, {"--max=root_cm=3", "--max-each=root_cm=7", "--max=p95_cm=7", "--max=joints_cm=4.5",
                          "--max=skate_cm_s=3", "--max=shake_mm=4"});
}

TEST(BenchmarkTakes, RenderedCausal) {
  ExpectScore(kRendered, {"--args=--causal", "--max=root_cm=6", "--max-each=root_cm=12", "--max=p95_cm=15",
                          "--max=joints_cm=8", "--max=skate_cm_s=5", "--max=shake_mm=8"});
}

TEST(BenchmarkTakes, Real) { ExpectScore(kReal, {"--max=root_cm=5", "--max=path_cm=1.5"}); }

TEST(BenchmarkTakes, RealCausal) { ExpectScore(kReal, {"--args=--causal", "--max-each=root_cm=9"}); }

}  // namespace
}  // namespace driftless
