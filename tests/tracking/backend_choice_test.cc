#include "tracking/chamfer/backend_choice.h"

#include "tests/motion/sample_clips.h"
#include "tests/tracking/pretend_gpu.h"

namespace driftless {
namespace {

using testing::AllOf;
using testing::HasSubstr;
using testing::StartsWith;

std::unique_ptr<ChamferBackend> SoundGpu() { return std::make_unique<PretendGpu>(0); }
std::unique_ptr<ChamferBackend> FaultyGpu() { return std::make_unique<PretendGpu>(1); }
std::unique_ptr<ChamferBackend> NoGpu() { throw CudaError("there is no driver"); }

TEST(ChooseBackend, TakesAGpuThatAgreesUnlessTheCpuIsAskedFor) {
  const BackendChoice choice = ChooseBackend(BackendRequest::kAuto, SoundGpu);
  EXPECT_EQ(choice.description, "Pretend GPU");
  EXPECT_EQ(choice.make()->Name(), "Pretend GPU");
  EXPECT_THAT(ChooseBackend(BackendRequest::kCpu, SoundGpu).make()->Name(), StartsWith("CPU"));
}

TEST(ChooseBackend, FallsBackToTheCpuAndSaysWhy) {
  const BackendChoice choice = ChooseBackend(BackendRequest::kAuto, FaultyGpu);
  EXPECT_THAT(choice.description, AllOf(StartsWith("CPU"), HasSubstr("Pretend GPU disagrees")));
  EXPECT_THAT(choice.make()->Name(), StartsWith("CPU"));
  EXPECT_THAT(ChooseBackend(BackendRequest::kAuto, NoGpu).description,
              AllOf(StartsWith("CPU"), HasSubstr("no driver")));
}

TEST(ChooseBackend, NeverFallsBackWhenCudaIsAskedFor) {
  EXPECT_THAT([] { ChooseBackend(BackendRequest::kCuda, NoGpu); }, IsRefusedWith("no driver"));
  EXPECT_THAT([] { ChooseBackend(BackendRequest::kCuda, FaultyGpu); }, IsRefusedWith("disagrees"));
}

}  // namespace
}  // namespace driftless
