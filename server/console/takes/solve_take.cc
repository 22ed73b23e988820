#include "server/console/takes/solve_take.h"

#include <fmt/core.h>
#include <linux/ioprio.h>
#include <sched.h>
#include <sys/prctl.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <csignal>
#include <list>
#include <set>

#include "base/files.h"
#include "formats/export/export.h"
#include "formats/takes/take_reader.h"
#include "processing/batch/recorded_takes.h"
#include "server/console/takes/playback.h"
#include "server/console/takes/results.h"

namespace driftless::console {
namespace {

namespace fs = std::filesystem;

void YieldToEverything() {
  const sched_param none{};
  sched_setscheduler(0, SCHED_IDLE, &none);
  syscall(SYS_ioprio_set, IOPRIO_WHO_PROCESS, 0, IOPRIO_PRIO_VALUE(IOPRIO_CLASS_IDLE, 0));
  prctl(PR_SET_PDEATHSIG, SIGTERM);  // If the server is killed.
}

class SolveJob {
 public:
  explicit SolveJob(const fs::path& path) : results_(path), take_(ReadRecordedTake(path, {})) {
    const TakeSummary summary = TakeReader(path).summary();
    duration_s_ = ToSeconds(summary.duration);
    ProcessOptions& options = take_.job.options;
    options.backend = BackendRequest::kCpu;  // A GPU has no priorities, and may be tracking.
    options.ignores_video = summary.camera_frames == 0 || summary.header.calibration.empty();
    if (!options.ignores_video) options.report = results_.report();
    options.on_solved = std::bind_front(&SolveJob::Keep, this);
    index_ = {{"bytes", fs::file_size(path)},
              {"started", UtcText(summary.format_version > 0 ? summary.header.started
                                                             : std::chrono::file_clock::to_sys(last_write_time(path)))},
              {"has_report", !options.ignores_video},
              {"findings", Json::array()}};
    NameFiles();
  }

  void Solve(const ProgressCallback& on_progress) {
    results_.Prepare();
    const ProcessSummary summary = Process(take_.job.options, on_progress);
    const auto add = [&](const Json& actor, const Finding& finding) {
      index_["findings"].push_back({{"actor", actor}, {"label", finding.first}, {"text", finding.second}});
    };
    for (std::size_t actor = 0; actor < summary.actors.size(); ++actor) {
      for (const Finding& finding : summary.actors[actor]) add(take_.actor_names[actor], finding);
    }
    for (const Finding& finding : summary.footage) add(nullptr, finding);
    for (const std::string& note : take_.job.notes) add(nullptr, {"Warning", note});
    files_.emplace_back(results_.playback()).Write([&](std::ostream& bytes) {
      bytes << PlaybackPacket("solved", duration_s_, camera_, tracks_);
    });
    files_.emplace_back(results_.index()).Write([&](std::ostream& text) { text << Dump(index_); });
    for (OutputFile& file : files_) file.Commit();
  }

 private:
  void NameFiles() {
    std::vector<ActorOptions>& actors = take_.job.options.actors;
    std::set<std::string> stems;
    for (std::size_t index = 0; index < actors.size(); ++index) {
      const std::string& name = take_.actor_names[index];
      // A recorded take's id fits whole, with its number.
      std::string stem = AsFileName(AsUtf8(results_.folder().filename().string()), 120) + "-" + AsFileName(name, 60);
      while (!stems.insert(stem).second) stem += fmt::format("-{}", index + 1);
      actors[index].out = results_.folder() / (stem + ".bvh");
      for (const std::string_view extension : kExportExtensions) {
        index_["files"].push_back(
            {{"name", stem + std::string(extension)}, {"format", extension.substr(1)}, {"actor", name}});
      }
    }
  }

  void Keep(std::size_t index, const SolvedActor& actor, const std::optional<Camera>& camera) {
    fs::path path = take_.job.options.actors[index].out;
    for (const std::string_view extension : kExportExtensions) {
      if (extension != ".bvh") Export(actor, camera, files_.emplace_back(path.replace_extension(extension)));
    }
    tracks_.push_back(SolvedTrack(actor, duration_s_));
    camera_ = camera;
  }

  Results results_;
  RecordedTake take_;
  double duration_s_ = 0;
  Json index_;
  std::list<OutputFile> files_;
  std::vector<PlaybackTrack> tracks_;
  std::optional<Camera> camera_;
};

}  // namespace

void SolveTake(const fs::path& take, std::ostream& progress) {
  YieldToEverything();
  Json said;
  const auto say = [&](std::string_view task, double done) {
    const Json line = {{"task", task}, {"progress", Rounded(std::clamp(done, 0.0, 1.0), 2)}};
    if (std::exchange(said, line) != line) progress << Dump(line) << '\n' << std::flush;
  };
  say("Reading the take", 0);
  SolveJob(take).Solve(say);
}

}  // namespace driftless::console
