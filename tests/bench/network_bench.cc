// The landmark network alone, beside OpenVINO, which ./dev installs from conda-forge.

#include <benchmark/benchmark.h>

#include <ctime>
#include <random>

#include "base/numeric.h"
#include "tests/bench/benchmarks.h"
#include "tests/support/running_program.h"
#include "tracking/perception/network/inference.h"
#include "tracking/perception/network/weights.h"

namespace driftless {
namespace {

constexpr int kRunsInTurn = 30;

double MedianRunMs(Inference& inference) {
  std::vector<double> times;
  for (int run = 0; run < kRunsInTurn; ++run) {
    const std::clock_t start = std::clock();
    inference.RunOnInput();
    times.push_back(1e3 * static_cast<double>(std::clock() - start) / CLOCKS_PER_SEC);
  }
  return Median(times);
}

void TimeRuntimes(benchmark::State& state) {
  Inference inference(LandmarkModel().packed());
  std::minstd_rand random(1);
  std::ranges::generate(inference.input(), [&] { return std::uniform_real_distribution<float>()(random); });
  const ScratchFolder scratch;
  const std::filesystem::path input = scratch.Write(
      "input", std::string(reinterpret_cast<const char*>(inference.input().data()), inference.input().size_bytes()));
  std::vector<double> ours, theirs;
  for ([[maybe_unused]] const auto iteration : state) {
    ours.push_back(MedianRunMs(inference));
    const ProgramRun run = RunProgram({"python3", DRIFTLESS_OPENVINO_RUN, DRIFTLESS_OPENVINO, DRIFTLESS_LANDMARK_MODEL,
                                       input, std::to_string(kRunsInTurn)});
    if (run.exit_code != 0) return state.SkipWithError(run.err.c_str());
    theirs.push_back(std::stod(run.out));
  }
  state.counters["inference_ms"] = Median(ours);
  state.counters["openvino_ms"] = Median(theirs);
}

}  // namespace

void RegisterRuntimes() {
  if (std::filesystem::exists(DRIFTLESS_OPENVINO))
    benchmark::RegisterBenchmark("Runtimes", TimeRuntimes)->Iterations(5)->Unit(benchmark::kMillisecond);
}

}  // namespace driftless
