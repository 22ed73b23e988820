// Whole runs of `process` beside FFmpeg's decoding. They take turns, so that a busy spell falls on all three.

#include <benchmark/benchmark.h>
#include <sys/resource.h>

#include <map>
#include <nlohmann/json.hpp>

#include "tests/bench/benchmarks.h"
#include "tests/support/running_program.h"

namespace driftless {
namespace {

void TimePrograms(benchmark::State& state, const std::filesystem::path& take) {
  const ScratchFolder scratch;
  const std::vector<std::string> offline = {DRIFTLESS_PROGRAM, "process",
                                            "--video",         take / "video.mp4",
                                            "--camera",        take / "camera.yml",
                                            "--background",    take / "background.mp4",
                                            "--suit",          take / "suit.bvh",
                                            "--out",           scratch / "fused.bvh",
                                            "--backend",       "cpu"};
  std::vector<std::string> causal = offline;
  causal.insert(causal.end(), {"--causal", "--time-offset",
                               nlohmann::json::parse(ReadBytes(take / "take.json"))["truth"]["time_offset_s"].dump()});
  const std::map<std::string, std::vector<std::string>> commands = {
      {"causal_s", causal},
      {"ffmpeg_s", {"ffmpeg", "-i", take / "video.mp4", "-pix_fmt", "bgr24", "-f", "null", "-"}},
      {"offline_s", offline}};

  std::map<std::string, std::vector<double>> seconds;
  for ([[maybe_unused]] const auto iteration : state) {
    for (const auto& [name, command] : commands) {
      const auto start = std::chrono::steady_clock::now();
      const ProgramRun run = RunProgram(command);
      if (run.exit_code != 0) return state.SkipWithError(run.err.c_str());
      seconds[name].push_back(std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count());
    }
  }
  for (auto& [name, times] : seconds) {
    std::ranges::sort(times);
    state.counters[name] = times[times.size() / 2];
  }
  rusage children{};
  getrusage(RUSAGE_CHILDREN, &children);
  state.counters["peak_MB"] = static_cast<double>(children.ru_maxrss) * 1024 / 1e6;
}

}  // namespace

void RegisterPrograms(const std::filesystem::path& folder) {
  benchmark::RegisterBenchmark("Programs", TimePrograms, folder)->Iterations(5)->Unit(benchmark::kMillisecond);
}

}  // namespace driftless
