#include <gmock/gmock.h>

#include <bit>
#include <sstream>

#include "cuda/checks/program.h"
#include "cuda/checks/reference_backend.h"
#include "cuda/checks/reference_network.h"
#include "cuda/contract/network_check.h"
#include "cuda/contract/rehearsal.h"
#include "cuda/cuda_backend.h"
#include "tests/cuda/check_printer.h"
#include "tests/cuda/emulator/emulator.h"
#include "tracking/chamfer/cpu_backend.h"
#include "tracking/chamfer/guarded_gpu.h"

namespace driftless {
namespace {

using emulator::Order;
using testing::ContainsRegex;
using testing::HasSubstr;
using testing::ThrowsMessage;

constexpr Order kOrders[] = {Order::kForward, Order::kBackward, Order::kShuffled};

class EmulatedChecks : public testing::TestWithParam<Check> {};

TEST_P(EmulatedChecks, PassInEveryThreadOrder) {
  for (const Order order : kOrders) {
    emulator::Reset({.order = order});
    EXPECT_EQ(GetParam().run(*MakeCudaBackend()), std::nullopt) << "in order " << static_cast<int>(order);
  }
}

INSTANTIATE_TEST_SUITE_P(All, EmulatedChecks, testing::ValuesIn(AllGpuChecks()), testing::PrintToStringParamName());

class EmulatedBackendTest : public testing::Test {
 protected:
  EmulatedBackendTest() { emulator::Reset(); }

  const Scene scene = MakeScene({.width = 40, .height = 40, .limbs = 3, .rings = 4, .sides = 4});
  const Mask mask = RandomBlobs(40, 40, 1);
};

// With the kernel that each rests on, or each copy, cut short.
TEST_F(EmulatedBackendTest, EachDeviceCheckCanFail) {
  const std::vector<Check> checks = DeviceChecks();
  const auto idling = [](int idle) {
    return emulator::Settings{.tamper = [idle](int kernel, emulator::KernelCall& call) {
      if (kernel == idle) call.body = [] {};
    }};
  };
  const std::pair<int, emulator::Settings> cases[] = {
      {0, idling(0)}, {1, {.drops_last_row = true}}, {2, idling(9)}, {2, idling(10)}};
  for (const auto& [check, settings] : cases) {
    emulator::Reset(settings);
    EXPECT_NE(checks[check].run(*MakeCudaBackend()), std::nullopt) << checks[check].name;
  }
}

TEST_F(EmulatedBackendTest, ThreadOrderChangesNoBit) {
  std::vector<std::pair<float, std::array<char, sizeof(OutlineSums)>>> answers;
  for (const Order order : kOrders) {
    emulator::Reset({.order = order});
    const auto backend = MakeCudaBackend();
    const Scene figure = MakeScene({});
    Load(*backend, figure, DrawFigure(*backend, figure, {0.01F, 0.01F, 0}));
    answers.emplace_back(backend->Search(MakeLattice(2, 2, 2)).cost,
                         std::bit_cast<std::array<char, sizeof(OutlineSums)>>(backend->Accumulate(RandomOffsets(1))));
  }
  EXPECT_THAT(answers, testing::Each(answers[0]));
}

TEST_F(EmulatedBackendTest, ABatchTakesOneUploadOneGraphAndOneSmallReadBack) {
  const auto backend = MakeCudaBackend();
  ReferenceBackend reference;
  Rehearsal first(reference, {}), second(reference, {.source = RehearsalOptions::Source::kUnevenStage});
  const std::array jobs = {&first.job(), &second.job()};
  backend->Fit(jobs);
  emulator::Reset();
  backend->Fit(jobs);
  const emulator::Counters counts = emulator::Count();
  EXPECT_THAT((std::array{counts.uploads, counts.launches, counts.downloads, counts.waits}), testing::Each(1));
  EXPECT_EQ(counts.calls, 4);
  EXPECT_LT(counts.downloaded_bytes, first.job().mask.size());
}

TEST_F(EmulatedBackendTest, RefusesAJobThatWouldIndexOutOfBounds) {
  const auto backend = MakeCudaBackend();
  ReferenceBackend reference;
  Rehearsal rehearsal(reference, {});
  using Damage = void (*)(FitJob&);
  for (const Damage damage : std::initializer_list<Damage>{
           [](FitJob& job) { job.mesh = nullptr; }, [](FitJob& job) { job.terms.bone_count = 1; },
           [](FitJob& job) { job.terms.step_count = kMaxSteps + 1; }, [](FitJob& job) { job.mask = job.mask.first(9); },
           [](FitJob& job) { job.terms.probes.count = kMaxProbes + 1; }, [](FitJob& job) { --job.shot->cutout.width; },
           [](FitJob& job) { job.shot->cutout.top += 100; }}) {
    FitJob job = rehearsal.job();
    damage(job);
    EXPECT_THROW(backend->Fit(std::array{&job}), std::invalid_argument);
  }
  EXPECT_THROW(backend->Fit(std::vector(kMaxBatch + 1, &rehearsal.job())), std::invalid_argument);
  EXPECT_EQ(CompareFits(*backend, reference, std::array{&rehearsal.job()}), std::nullopt);
}

TEST_F(EmulatedBackendTest, EveryFailingCallThrowsAndLeaksNothing) {
  ReferenceBackend reference;
  Rehearsal rehearsal(reference, {{.width = 9, .height = 9, .limbs = 2}});
  const auto use_everything = [&] {
    const auto backend = MakeCudaBackend();
    backend->Segment(*rehearsal.job().shot, rehearsal.job().mask);
    Load(*backend, scene, mask);
    backend->Search(MakeLattice(1, 0, 0));
    backend->ReadDistances();
    backend->ReadSilhouette();
    backend->ReadOutline();
    const auto store = backend->MakePictureStore();
    const auto network = backend->MakeNetwork(TrialGraph(8, 0), ReadCropPlainly);
    network->Run(TrialCrop(8, store.get()).reading());
  };
  use_everything();
  const int calls = emulator::Count().calls - 3;  // The last are the destructors' waits.
  ASSERT_GT(calls, 0);
  for (int call = 0; call < calls; ++call) {
    emulator::Reset({.failing_call = call});
    EXPECT_THAT(use_everything, ThrowsMessage<CudaError>(HasSubstr("injected failure"))) << "call " << call;
    EXPECT_EQ(emulator::Count().live_resources, 0) << "call " << call;
  }
}

TEST_F(EmulatedBackendTest, WhicheverCallFailsAGuardedFitIsTheCpus) {
  CpuBackend cpu;
  Rehearsal rehearsal(cpu, {{.width = 30, .height = 30, .limbs = 2}});
  FitJob& job = rehearsal.job();
  const auto fit = [&](ChamferBackend& backend) {
    job.result = {};
    std::ranges::fill(job.mask, 0xFF);
    backend.Fit(std::array{&job});
    return std::pair(std::bit_cast<std::array<char, sizeof(Estimate)>>(job.result.estimate),
                     Mask(job.mask.begin(), job.mask.end()));
  };
  const auto expected = fit(cpu);
  emulator::Reset();
  fit(*GuardFits(MakeCudaBackend, std::make_shared<GpuFailure>())());
  const int calls = emulator::Count().calls - 1;  // The last is the destructor's wait.
  ASSERT_GT(calls, 0);
  for (int call = 0; call < calls; ++call) {
    emulator::Reset({.failing_call = call});
    const auto failure = std::make_shared<GpuFailure>();
    const std::unique_ptr<ChamferBackend> backend = GuardFits(MakeCudaBackend, failure)();
    EXPECT_EQ(fit(*backend), expected) << "call " << call;
    EXPECT_THAT(failure->clause(), Optional(HasSubstr("injected failure"))) << "call " << call;
    EXPECT_EQ(emulator::Count().live_resources, 0) << "call " << call;
  }
}

TEST_F(EmulatedBackendTest, RefusesInputThatWouldIndexOutOfBounds) {
  const auto backend = MakeCudaBackend();
  Load(*backend, scene, mask);
  const float cost = backend->Search(MakeLattice(1, 1, 1)).cost;
  using Damage = void (*)(SkinnedMesh&);
  for (const Damage damage : std::initializer_list<Damage>{
           [](SkinnedMesh& mesh) { mesh.vertices[0].bones[1] = kMaxBones; },
           [](SkinnedMesh& mesh) { mesh.vertices.pop_back(); }, [](SkinnedMesh& mesh) { mesh.triangles.pop_back(); },
           [](SkinnedMesh& mesh) { mesh.edges[0].to = -1; },
           [](SkinnedMesh& mesh) { mesh.edges[0].part = kMaxParts; }}) {
    SkinnedMesh mesh = scene.mesh;
    damage(mesh);
    EXPECT_THROW(backend->SetMesh(mesh), std::invalid_argument);
  }
  EXPECT_THROW(backend->SetMask({0, 1}, mask), std::invalid_argument);
  EXPECT_THROW(backend->SetMask({kMaxGridSide + 1, 1}, mask), std::invalid_argument);
  EXPECT_THROW(backend->SetMask({41, 40}, mask), std::invalid_argument);
  EXPECT_THROW(backend->Render(std::vector<Affine>(5)), std::invalid_argument);
  EXPECT_THROW(backend->Render(std::vector<Affine>(kMaxBones + 1)), std::invalid_argument);
  EXPECT_THROW(backend->Search(MakeLattice(1, -1, 1)), std::invalid_argument);
  EXPECT_THROW(backend->Search(MakeLattice(50000, 0, 0)), std::invalid_argument);
  EXPECT_THROW(backend->Search(MakeLattice(1000, 1000, 1000)), std::invalid_argument);
  EXPECT_EQ(backend->Search(MakeLattice(1, 1, 1)).cost, cost);
}

TEST_F(EmulatedBackendTest, APoseOfNanHasNoOutline) {
  const auto backend = MakeCudaBackend();
  Load(*backend, scene, mask);
  ASSERT_THAT(backend->ReadOutline(), testing::Not(testing::IsEmpty()));
  std::vector<Affine> pose = scene.camera_from_rest;
  for (Affine& bone : pose) bone.rows[0][3] = std::numeric_limits<float>::quiet_NaN();
  backend->Render(pose);
  EXPECT_THAT(backend->ReadOutline(), testing::IsEmpty());
}

class CheckProgramTest : public EmulatedBackendTest {
 protected:
  int Run(const Check& check) {
    const ProgramOptions options{{check}, TimingOptions{{}, 320, 320, 2, MakeLattice(1, 1, 1), 0, 1000, 16, 1}};
    return CheckAndTime(MakeCudaBackend, options, out, errors);
  }

  std::ostringstream out, errors;
};

TEST_F(CheckProgramTest, ChecksAndThenTimesBesideTheFloorsAndTheReference) {
  EXPECT_EQ(Run(AllChecks().front()), 0);
  EXPECT_THAT(out.str(), HasSubstr("Checking CUDA (emulated)\nok     DistancesOfBlobs\n"));
  for (const std::string stage :
       {"One step", "27 candidates", "A batch of 2 frames", "a frame on the GPU", "frames on the GPU"}) {
    EXPECT_THAT(out.str(), ContainsRegex(stage + " +[0-9.]+ +[0-9.]+ +[0-9.]+\n"));
  }
  EXPECT_THAT(out.str(), ContainsRegex("A network of 12 layers takes [0-9.]+ ms"));
  EXPECT_EQ(errors.str(), "");
}

TEST_F(CheckProgramTest, TimesNothingAfterAFailedCheck) {
  EXPECT_EQ(Run({"Doomed", [](ChamferBackend&) -> Problem { return "it is wrong"; }}), 1);
  EXPECT_THAT(out.str(), testing::EndsWith("FAILED Doomed: it is wrong\n"));
  EXPECT_THAT(errors.str(), HasSubstr("1 of 1 checks failed"));
}

TEST_F(CheckProgramTest, FailsWithoutAGpu) {
  emulator::Reset({.driver_status = cudaErrorNoDevice});
  EXPECT_EQ(Run(AllChecks().front()), 1);
  EXPECT_EQ(errors.str(), "The kernels cannot be checked, because there is no NVIDIA GPU.\n");
}

}  // namespace
}  // namespace driftless
