// A take that the project did not make, through the real programs in real time, by a scorer that it did not write.

#include <gtest/gtest.h>

#include <sstream>

#include "tests/support/files.h"

namespace driftless {
namespace {

double CausalRootCm(const std::string& program) {
  const ProgramRun run =
      RunProgram({"env", std::string("DRIFTLESS_PROGRAM=") + DRIFTLESS_PROGRAM, "python3", "-B", SharedPath("score.py"),
                  "--program", program, "--args=--causal", SharedPath("takes/walk")});
  EXPECT_EQ(run.exit_code, 0) << run.out << run.err;
  double root_cm = 0;
  EXPECT_TRUE(std::istringstream(run.out.substr(run.out.find("mean") + 4)) >> root_cm);
  return root_cm;
}

TEST(LiveTake, WalkIsWithinTwoCentimetresOfItsCausalScore) {
  DRIFTLESS_SKIP_WITHOUT_SHARED("takes/walk");
  EXPECT_LE(CausalRootCm(DRIFTLESS_PROCESS_LIVE), CausalRootCm(DRIFTLESS_PROGRAM) + 2);
}

}  // namespace
}  // namespace driftless
