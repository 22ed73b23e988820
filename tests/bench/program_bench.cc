// Whole runs of `process` beside FFmpeg's decoding. They take turns, so that a busy spell falls on all. Unaided
// runs are given no background.

#include <benchmark/benchmark.h>
#include <sched.h>
#include <sys/resource.h>

#include <map>
#include <nlohmann/json.hpp>

#include "tests/bench/benchmarks.h"
#include "tests/support/running_program.h"

namespace driftless {
namespace {

using Words = std::vector<std::string>;

// They run in the order of their names.
std::map<std::string, Words> CommandsFor(const std::filesystem::path& take, const ScratchFolder& scratch) {
  const auto process = [&](const std::filesystem::path& folder, const std::vector<Words>& flags) {
    Words command = {
        DRIFTLESS_PROGRAM,     "process",   "--video", folder / "video.mp4", "--suit", folder / "suit.bvh", "--out",
        scratch / "fused.bvh", "--backend", "cpu"};
    for (const Words& more : flags) command.insert(command.end(), more.begin(), more.end());
    return command;
  };
  const auto decode = [](const std::filesystem::path& folder) {
    return Words{"ffmpeg", "-i", folder / "video.mp4", "-pix_fmt", "bgr24", "-f", "null", "-"};
  };
  const Words camera = {"--camera", take / "camera.yml"}, background = {"--background", take / "background.mp4"};
  const Words causal = {"--causal", "--time-offset",
                        nlohmann::json::parse(ReadBytes(take / "take.json"))["truth"]["time_offset_s"].dump()};
  const Words kept = {"--keep-solve", scratch / "kept", "--report", scratch / "report.html"};
  const Words pins = {"--pins",
                      scratch.Write("pins.json", R"({"pins": [{"kind": "ignore_picture", "from": 2, "to": 2.5},
      {"kind": "contact", "from": 3, "to": 3.2, "foot": "left", "is_down": false}]})")};
  std::map<std::string, Words> commands = {{"causal_s", process(take, {camera, background, causal})},
                                           {"ffmpeg_s", decode(take)},
                                           {"kept_first_s", process(take, {camera, background, kept})},
                                           {"kept_pinned_s", process(take, {camera, background, kept, pins})},
                                           {"offline_s", process(take, {camera, background})},
                                           {"unaided_causal_s", process(take, {camera, causal})},
                                           {"unaided_offline_s", process(take, {camera})},
                                           {"uncalibrated_s", process(take, {})}};
  Words& pinned = commands["offline_on_one_core_s"] = commands["offline_s"];
  pinned.insert(pinned.begin(), {"taskset", "--cpu-list", std::to_string(sched_getcpu())});
  if (const std::filesystem::path beam = SharedPath("takes/real-beam-1"); exists(beam)) {
    commands["beam_ffmpeg_s"] = decode(beam);
    commands["beam_s"] = process(beam, {{"--camera", beam / "camera.yml", "--background", beam / "background.jpg"}});
  }
  if (const std::filesystem::path clutter = SharedPath("takes/clutter"); exists(clutter)) {
    const Words first = {"--camera", clutter / "camera.yml"};
    const Words second = {"--video", clutter / "video2.mp4", "--camera", clutter / "camera2.yml"};
    commands["clutter_one_s"] = process(clutter, {first});
    commands["clutter_two_s"] = process(clutter, {first, second});
  }
  return commands;
}

void TimePrograms(benchmark::State& state, const std::filesystem::path& take) {
  const ScratchFolder scratch;
  const std::map<std::string, Words> commands = CommandsFor(take, scratch);
  std::map<std::string, std::vector<double>> seconds;
  for ([[maybe_unused]] const auto iteration : state) {
    std::filesystem::remove(scratch / "kept");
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
  benchmark::RegisterBenchmark("Programs", TimePrograms, folder)->Iterations(3)->Unit(benchmark::kMillisecond);
}

}  // namespace driftless
