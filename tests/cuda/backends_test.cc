// The back ends that ship: the CPU's on each instruction set of this machine, and the GPU's where there is one.

#include <gtest/gtest.h>
#include <hwy/targets.h>

#include "cuda/contract/start_up_check.h"
#include "cuda/cuda_backend.h"
#include "tests/cuda/check_printer.h"
#include "tracking/chamfer/cpu_backend.h"

namespace driftless {
namespace {

Problem AgreesWithTheCpu(ChamferBackend& backend) {
  CpuBackend cpu;
  return StartUpCheck(cpu).Disagreement(backend);
}

const Check kStartUp{"AgreesWithTheCpu", AgreesWithTheCpu};

class BackendChecks : public testing::TestWithParam<Check> {
 protected:
  ~BackendChecks() override { hwy::SetSupportedTargetsForTest(0); }
};

TEST_P(BackendChecks, PassOnEveryCpuTarget) {
  for (const auto target : hwy::SupportedAndGeneratedTargets()) {
    hwy::SetSupportedTargetsForTest(target);
    EXPECT_EQ(GetParam().run(*MakeCpuBackend()), std::nullopt) << hwy::TargetName(target);
  }
}

class GpuChecks : public testing::TestWithParam<Check> {};

TEST_P(GpuChecks, Pass) {
  std::unique_ptr<ChamferBackend> gpu;
  try {
    gpu = MakeCudaBackend();
  } catch (const NoGpuError& error) {
    GTEST_SKIP() << error.what();
  }
  EXPECT_EQ(GetParam().run(*gpu), std::nullopt) << gpu->Name();
}

INSTANTIATE_TEST_SUITE_P(All, BackendChecks, testing::ValuesIn(AllChecks()), testing::PrintToStringParamName());
INSTANTIATE_TEST_SUITE_P(StartUp, BackendChecks, testing::Values(kStartUp), testing::PrintToStringParamName());
INSTANTIATE_TEST_SUITE_P(All, GpuChecks, testing::ValuesIn(AllGpuChecks()), testing::PrintToStringParamName());
INSTANTIATE_TEST_SUITE_P(StartUp, GpuChecks, testing::Values(kStartUp), testing::PrintToStringParamName());

}  // namespace
}  // namespace driftless
