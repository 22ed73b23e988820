#include "server/console/takes/solve_take.h"

#include <fmt/core.h>

#include "processing/batch/recorded_takes.h"
#include "processing/results/take_results.h"
#include "server/console/takes/child_program.h"
#include "server/console/takes/playback.h"

namespace driftless::console {
namespace {

namespace fs = std::filesystem;

// Has the motion written for the page, once the job's last actor is solved.
void AddPlayback(double duration_s, Job& job, TakeResults& results) {
  job.options.on_solved = [duration_s, &job, &results, tracks = std::vector<PlaybackTrack>()](
                              std::size_t /*index*/, const SolvedActor& actor) mutable {
    tracks.push_back(SolvedTrack(actor, duration_s));
    if (tracks.size() < job.options.actors.size()) return;
    const auto camera = actor.cameras.empty() ? std::nullopt : std::optional(actor.cameras.front().camera);
    results.AddFile(results.playback()).Write([&](std::ostream& bytes) {
      bytes << PlaybackPacket("solved", duration_s, camera, tracks);
    });
  };
}

}  // namespace

void SolveTake(const fs::path& take, std::ostream& progress) {
  YieldToEverything();
  Json said;
  const auto say = [&](std::string_view task, double done) {
    const Json line = {{"task", task}, {"progress", Rounded(std::clamp(done, 0.0, 1.0), 2)}};
    if (std::exchange(said, line) != line) progress << Dump(line) << '\n' << std::flush;
  };
  say("Reading the take", 0);
  auto [job, summary] = ReadRecordedTake(take, {});
  job.options.backend = BackendRequest::kCpu;  // A GPU has no priorities, and may be tracking.
  const std::chrono::system_clock::time_point started =
      summary.format_version > 0 ? summary.header.started : std::chrono::file_clock::to_sys(last_write_time(take));
  TakeResults results(take, {fs::file_size(take), UtcText(started)});
  AddPlayback(ToSeconds(summary.duration), job, results);
  Solve(job, results, say);
}

}  // namespace driftless::console
