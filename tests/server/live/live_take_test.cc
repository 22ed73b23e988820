// A take that the project did not make, through the real programs in real time, by a scorer that it did not write.

#include <gtest/gtest.h>

#include <sstream>

#include "tests/support/files.h"

namespace driftless {
namespace {

double RootCm(const std::string& program, const std::string& take, const std::string& flags) {
  const ProgramRun run =
      RunProgram({"env", std::string("DRIFTLESS_PROGRAM=") + DRIFTLESS_PROGRAM, "python3", "-B", SharedPath("score.py"),
                  "--program", program, "--args=" + flags, SharedPath("takes") / take});
  EXPECT_EQ(run.exit_code, 0) << run.out << run.err;
  double root_cm = 0;
  EXPECT_TRUE(std::istringstream(run.out.substr(run.out.find("mean") + 4)) >> root_cm);
  return root_cm;
}

TEST(LiveTake, WalkIsWithinTwoCentimetresOfItsCausalScore) {
  DRIFTLESS_SKIP_WITHOUT_SHARED("takes/walk");
  EXPECT_LE(RootCm(DRIFTLESS_PROCESS_LIVE, "walk", "--causal"), RootCm(DRIFTLESS_PROGRAM, "walk", "--causal") + 2);
}

TEST(LiveTake, RecordedJumpsAreWithinOneCentimetreOfTheirOfflineScore) {
  DRIFTLESS_SKIP_WITHOUT_SHARED("takes/jumps");
  EXPECT_LE(RootCm(DRIFTLESS_PROCESS_LIVE, "jumps", "--reprocess --time-offset 1"),
            RootCm(DRIFTLESS_PROGRAM, "jumps", "") + 1);
}

}  // namespace
}  // namespace driftless
