#include <gmock/gmock.h>

#include "tests/support/files.h"

namespace driftless {
namespace {

constexpr const char* kHeader = R"(HIERARCHY
ROOT Hips
{
  OFFSET 0 0 0
  CHANNELS 3 Xposition Yposition Zposition
  End Site
  {
    OFFSET 0 10 0
  }
}
MOTION
Frames: 3
Frame Time: 0.01
)";

// The actor goes a metre along +Z. The suit, turned a quarter, believes it was 80 cm along +X.
class TakeErrorTest : public testing::Test {
 protected:
  TakeErrorTest() {
    take_.Write("suit.truth.csv", "frame,Hips.x,Hips.y,Hips.z\n1,2,1,0\n2,2,1,1\n");
    take_.Write("take.json", R"({"truth": {"suit": {"heading_error_deg": 90}}})");
    take_.Write("suit.bvh", std::string(kHeader) + "-500 0 0\n0 90 0\n80 90 0\n");
    take_.Write("fused.bvh", std::string(kHeader) + "0 0 0\n201 100 0\n200 103 104\n");
  }

  ScratchFolder take_;
};

TEST_F(TakeErrorTest, ComparePrintsBothErrors) {
  const ProgramRun run = RunProgram({DRIFTLESS_COMPARE_PROGRAM, take_.path(), take_ / "fused.bvh"});
  EXPECT_EQ(run.exit_code, 0);
  EXPECT_EQ(run.out,
            "Root error            mean     worst\n"
            "Suit alone         10.0 cm   20.0 cm\n"
            "Suit and camera     3.0 cm    5.0 cm\n");
}

TEST_F(TakeErrorTest, CompareNamesAFileThatDoesNotFit) {
  take_.Write("suit.truth.csv", "frame,Hips.x,Hips.y,Hips.z\n3,2,1,0\n");
  const ProgramRun run = RunProgram({DRIFTLESS_COMPARE_PROGRAM, take_.path(), take_ / "fused.bvh"});
  EXPECT_EQ(run.exit_code, 1);
  EXPECT_THAT(run.err, testing::HasSubstr("suit.bvh has fewer frames"));
}

}  // namespace
}  // namespace driftless
