// Runs the benchmarks on the `walk` take, and prints their ratios beside the goals.

#include <benchmark/benchmark.h>
#include <fmt/format.h>

#include <iostream>
#include <map>

#include "tests/bench/benchmarks.h"
#include "tests/support/files.h"

namespace driftless {
namespace {

// The figures are a benchmark's name, for its CPU time, or a counter's.
struct Goal {
  const char *what, *figure, *beside, *goal;
};

constexpr Goal kGoals[] = {
    {"The plain method over a step", "PlainOpenCV", "Step", "at least 120"},
    {"The network over a step, unaided", "Network", "StepUnaided", "at least 10"},
    {"The network's share of a step", "network_ms", "Step", "none"},
    {"The same, unaided", "unaided_network_ms", "StepUnaided", "none"},
    {"Our network over OpenVINO's", "inference_ms", "openvino_ms", "at most 1.15"},
    {"OpenCV's distance transform over ours", "DistancesOpenCV", "Distances", "at least 10"},
    {"Four actors over one", "four_actors_ms", "one_actor_ms", "at most 3"},
    {"The same, in processor time", "StepFourActors", "StepOneActor", "none"},
    {"4K over 1080p", "Step4K", "Step", "at most 2"},
    {"process --causal over ffmpeg", "causal_s", "ffmpeg_s", "at most 1"},
    {"The same, unaided", "unaided_causal_s", "ffmpeg_s", "at most 1.25"},
    {"process over ffmpeg", "offline_s", "ffmpeg_s", "at most 1.6"},
    {"The same, unaided", "unaided_offline_s", "ffmpeg_s", "at most 2.2"},
    {"The same, with no calibration", "uncalibrated_s", "ffmpeg_s", "at most 3"},
    {"process on one core over all", "offline_on_one_core_s", "offline_s", "none"},
    {"process over ffmpeg, on real-beam-1", "beam_s", "beam_ffmpeg_s", "at most 3"},
    {"Two cameras over one, on clutter", "clutter_two_s", "clutter_one_s", "at most 1.8"},
    {"A solve with pins over the first", "kept_pinned_s", "kept_first_s", "at most 0.2"},
};

class GoalReporter : public benchmark::ConsoleReporter {
 public:
  GoalReporter() : ConsoleReporter(OO_None) {}

  void ReportRuns(const std::vector<Run>& runs) override {
    ConsoleReporter::ReportRuns(runs);
    const Run& run = runs.front();
    has_failed_ |= run.error_occurred;
    if (run.error_occurred) return;
    figures_[run.run_name.function_name] = run.GetAdjustedCPUTime();
    for (const auto& [name, counter] : run.counters) figures_[name] = counter.value;
  }

  void Finalize() override {
    for (const auto& [what, figure, beside, goal] : kGoals) {
      if (figures_.contains(figure) && figures_.contains(beside))
        GetOutputStream() << fmt::format("{:<40}{:>7.2f}   goal: {}\n", what, figures_[figure] / figures_[beside],
                                         goal);
    }
  }

  bool has_failed() const { return has_failed_; }

 private:
  std::map<std::string, double> figures_;
  bool has_failed_ = false;
};

int RunBenchmarks() {
  const std::filesystem::path folder = SharedPath("takes/walk");
  if (!std::filesystem::exists(folder)) {
    std::cerr << "Skipped: there is no " << folder << "; set DRIFTLESS_SHARED.\n";
    return 1;
  }
  RegisterPrograms(folder);  // First, as a child's peak memory begins at its parent's.
  RegisterRuntimes();
  RegisterTracking(folder);
  GoalReporter reporter;
  benchmark::RunSpecifiedBenchmarks(&reporter);
  return reporter.has_failed() ? 1 : 0;
}

}  // namespace
}  // namespace driftless

int main(int argc, char** argv) try {
  benchmark::Initialize(&argc, argv);
  return benchmark::ReportUnrecognizedArguments(argc, argv) ? 2 : driftless::RunBenchmarks();
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
