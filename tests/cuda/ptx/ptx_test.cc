// The checks, on what nvcc made of the kernels.

#include <gmock/gmock.h>

#include "cuda/contract/start_up_check.h"
#include "cuda/cuda_backend.h"
#include "tests/cuda/check_printer.h"
#include "tests/cuda/ptx/instructions.h"
#include "tracking/chamfer/cpu_backend.h"

namespace driftless {
namespace {

class PtxChecks : public testing::TestWithParam<Check> {};

TEST_P(PtxChecks, Pass) {
  emulator::Reset({.order = emulator::Order::kShuffled});
  EXPECT_EQ(GetParam().run(*MakeCudaBackend()), std::nullopt);
}

INSTANTIATE_TEST_SUITE_P(All, PtxChecks, testing::ValuesIn(AllGpuChecks()), testing::PrintToStringParamName());

TEST(PtxTest, TheStartUpCheckPassesOnAllNineTranslatedKernels) {
  emulator::Reset();
  ptx::kernels_run.clear();
  CpuBackend cpu;
  EXPECT_EQ(StartUpCheck(cpu).Disagreement(*MakeCudaBackend()), std::nullopt);
  EXPECT_THAT(ptx::kernels_run, testing::SizeIs(9));
}

}  // namespace
}  // namespace driftless
