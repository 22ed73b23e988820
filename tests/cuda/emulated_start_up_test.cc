#include <gmock/gmock.h>

#include <set>

#include "cuda/contract/start_up_check.h"
#include "cuda/cuda_backend.h"
#include "cuda/kernels/launches.h"
#include "cuda/kernels/warp.cuh"
#include "tests/cuda/emulator/emulator.h"
#include "tests/support/files.h"
#include "tests/tracking/stage.h"
#include "tracking/chamfer/body_mesh.h"
#include "tracking/chamfer/cpu_backend.h"

namespace driftless {
namespace {

using testing::HasSubstr;
using testing::Optional;

// Of a fit. As the source has them, so that a new one cannot be left out.
int CountKernels() {
  int count = 0;
  for (const auto& file : std::filesystem::directory_iterator(DRIFTLESS_KERNELS)) {
    const std::string text =
        file.path().extension() == ".cuh" && file.path().stem() != "network" ? ReadBytes(file) : "";
    for (std::size_t at = 0; (at = text.find("__global__", at)) != std::string::npos; ++at) ++count;
  }
  return count;
}

class EmulatedStartUp : public testing::Test {
 protected:
  // With one kernel doing nothing for the last job, in launches of at least this many.
  std::optional<std::string> DisagreementWithout(int idle_kernel, unsigned least_jobs) {
    emulator::Reset({.tamper = [=](int kernel, emulator::KernelCall& call) {
      if (kernel == idle_kernel && call.blocks.y >= least_jobs) --call.blocks.y;
    }});
    return check_.Disagreement(*MakeCudaBackend());
  }

  CpuBackend cpu_;
  StartUpCheck check_{cpu_};
};

TEST_F(EmulatedStartUp, PassesAndLaunchesEveryKernel) {
  emulator::Reset();
  EXPECT_EQ(check_.Disagreement(*MakeCudaBackend()), std::nullopt);
  EXPECT_EQ(emulator::Count().kernels, CountKernels());
}

TEST_F(EmulatedStartUp, CatchesAFaultInAnyKernel) {
  ASSERT_GT(CountKernels(), 0);
  for (int kernel = 0; kernel < CountKernels(); ++kernel)
    EXPECT_NE(DisagreementWithout(kernel, 1), std::nullopt) << "kernel " << kernel;
}

TEST_F(EmulatedStartUp, CatchesAFaultThatOnlyAFullBatchShows) {
  EXPECT_THAT(DisagreementWithout(CountKernels() - 2, kMaxBatch), Optional(HasSubstr("in a batch")));
}

class JobSpy : public CpuBackend {
 public:
  void Fit(std::span<FitJob* const> jobs) override {
    batches.emplace_back(jobs.begin(), jobs.end());
    CpuBackend::Fit(jobs);
  }

  std::vector<std::vector<const FitJob*>> batches;
};

TEST_F(EmulatedStartUp, TakesEveryPathWithAMeshAsLargeAsTheBody) {
  JobSpy spy;
  ASSERT_EQ(check_.Disagreement(spy), std::nullopt);
  SkinnedMesh body;
  UpdateMesh(Body(AsSuit(LopsidedClip())), body);
  std::set<std::string> rules;
  for (const std::vector<const FitJob*>& batch : spy.batches) {
    for (const FitJob* job : batch) {
      EXPECT_GE(job->mesh->edges.size(), body.edges.size());
      const std::optional<Shot>& shot = job->shot;
      rules.insert(!shot                                      ? "given"
                   : shot->stage == nullptr                   ? "suit"
                   : shot->hints != nullptr                   ? "hints"
                   : shot->palette != nullptr                 ? "palette"
                   : shot->stage_rule.lights.local != nullptr ? "uneven"
                                                              : "even");
    }
  }
  EXPECT_THAT(rules, testing::UnorderedElementsAre("given", "suit", "hints", "palette", "uneven", "even"));

  blockDim = kBlockThreads;
  for (int multiprocessors = 1; multiprocessors <= 240; ++multiprocessors) {
    std::set<int> lanes;
    for (const std::vector<const FitJob*>& batch : spy.batches) {
      gridDim = BlocksPerJob(static_cast<int>(batch.size()), multiprocessors);
      for (const FitJob* job : batch) lanes.insert(LanesPerCandidate(CandidateCount(job->terms.lattice)));
    }
    EXPECT_THAT(lanes, testing::ElementsAre(1, 2, 4, 8, 16, 32)) << multiprocessors << " multiprocessors";
  }
}

}  // namespace
}  // namespace driftless
