#include "processing/batch/batch_job.h"

#include <fmt/core.h>

#include <algorithm>
#include <fstream>
#include <set>

#include "base/error.h"
#include "base/line_reader.h"
#include "base/output_file.h"
#include "processing/batch/results_folder.h"

namespace driftless {
namespace {

namespace fs = std::filesystem;

void AddNamed(std::initializer_list<std::optional<fs::path>> paths, std::vector<fs::path>& named) {
  for (const std::optional<fs::path>& path : paths) {
    if (path && !path->empty()) named.push_back(*path);
  }
}

// No output is as new as an input that is missing.
fs::file_time_type NewestInput(const ProcessOptions& options) {
  fs::file_time_type newest = fs::file_time_type::min();
  for (const fs::path& input : InputsOf(options)) {
    std::error_code error;
    newest = std::max(newest, fs::last_write_time(input, error));
    if (error) return fs::file_time_type::max();
  }
  return newest;
}

// It exists from before a batch writes `out`, and afterwards holds the sizes of what that was made from.
fs::path SourcesFile(const fs::path& out) {
  return NotesFolder(out.parent_path()) / (out.filename().string() + ".from");
}

// Copying a file again, whole this time, may leave its date as it was.
std::string SizesOfSources(const ProcessOptions& options) {
  std::error_code missing;
  std::string sizes = std::to_string(fs::file_size(options.video, missing));
  for (const ActorOptions& actor : options.actors) {
    if (!actor.suit.empty()) sizes += fmt::format(" {}", fs::file_size(actor.suit, missing));
  }
  return sizes;
}

bool IsFinished(const ProcessOptions& options) {
  std::string sizes;
  std::getline(std::ifstream(SourcesFile(options.actors.front().out)), sizes);
  if (sizes != SizesOfSources(options)) return false;
  const fs::file_time_type newest_input = NewestInput(options);
  return std::ranges::all_of(OutputsOf(options), [&](const fs::path& output) {
    std::error_code error;
    return fs::is_regular_file(output, error) && fs::last_write_time(output, error) >= newest_input;
  });
}

// A job's row is kept, so that a later call's table still has its offsets and doubts.
fs::path RowFile(const BatchJob& job) {
  const fs::path& out = job.options.actors.front().out;
  return NotesFolder(out.parent_path()) / (out.filename().string() + ".row");
}

void KeepRow(const BatchJob& job) {
  OutputFile file(RowFile(job));
  file.Write([&](std::ostream& text) {
    text << job.is_ambiguous;
    for (const double offset_s : job.offsets_s) text << fmt::format(" {}", offset_s);
    for (const std::string& note : job.notes) text << '\n' << Printable(note);
  });
  file.Commit();
}

void RecallRow(BatchJob& job) {
  std::ifstream text(RowFile(job));
  if (!(text >> job.is_ambiguous)) return;
  job.offsets_s.resize(job.options.actors.size());
  for (double& offset_s : job.offsets_s) text >> offset_s;
  job.notes.clear();
  for (std::string note; std::getline(text >> std::ws, note);) job.notes.push_back(note);
}

void SolveOne(BatchJob& job) {
  const fs::file_time_type read_at = NewestInput(job.options);
  const std::string sizes = SizesOfSources(job.options);
  for (const ActorOptions& actor : job.options.actors) std::ofstream(SourcesFile(actor.out), std::ios::app).flush();
  const ProcessSummary summary = Process(job.options, [](std::string_view, double) {});
  if (NewestInput(job.options) > read_at) {  // As a take does that is still being recorded.
    fs::last_write_time(job.options.actors.front().out, read_at);
    job.notes.emplace_back("an input changed meanwhile, so the next call will solve this take again");
  }
  for (const TimeOffset& offset : summary.offsets)
    job.offsets_s.push_back(ToSeconds(offset.suit_start.time_since_epoch()));
  const auto note_warnings = [&](const std::vector<Finding>& findings) {
    for (const auto& [label, text] : findings) {
      if (label == "Warning") job.notes.push_back(text);
    }
  };
  std::ranges::for_each(summary.actors, note_warnings);
  note_warnings(summary.footage);
  KeepRow(job);
  std::ofstream(SourcesFile(job.options.actors.front().out)) << sizes;
  job.outcome = Outcome::kDone;
}

}  // namespace

void BatchJob::Fail(std::string reason) {
  outcome = Outcome::kFailed;
  notes.insert(notes.begin(), std::move(reason));
}

void BatchJob::Attempt(const std::function<void()>& step) {
  if (!is_waiting()) return;
  try {
    step();
  } catch (const std::exception& error) {
    Fail(error.what());
  }
}

std::vector<fs::path> InputsOf(const ProcessOptions& options) {
  std::vector<fs::path> inputs;
  AddNamed({options.video, options.camera, options.background}, inputs);
  for (const ActorOptions& actor : options.actors) AddNamed({actor.suit, actor.joint_map, actor.profile}, inputs);
  return inputs;
}

std::vector<fs::path> OutputsOf(const ProcessOptions& options) {
  std::vector<fs::path> outputs;
  for (const ActorOptions& actor : options.actors) AddNamed({actor.out, actor.status, actor.saved_profile}, outputs);
  AddNamed({options.report, options.overlay}, outputs);
  return outputs;
}

void RefuseCollisions(std::span<const BatchJob> jobs) {
  std::set<fs::path> taken;
  for (const BatchJob& job : jobs) {
    for (const fs::path& input : InputsOf(job.options)) taken.insert(RealPath(input));
  }
  for (const BatchJob& job : jobs) {
    for (const fs::path& output : OutputsOf(job.options)) {
      if (taken.insert(RealPath(output)).second) continue;
      throw UsageError(fmt::format("{} is an input or another result, and would be overwritten; choose another folder.",
                                   output.string()));
    }
  }
}

void SpareForeignFiles(std::span<BatchJob> jobs) {
  for (BatchJob& job : jobs) {
    job.Attempt([&] {
      for (const ActorOptions& actor : job.options.actors) {
        if (fs::exists(actor.out) && !fs::exists(SourcesFile(actor.out)))
          throw InputError(fmt::format("{} is there already, and no batch wrote it; move it, or choose another folder.",
                                       actor.out.string()));
      }
    });
  }
}

void SkipFinished(std::span<BatchJob> jobs) {
  for (BatchJob& job : jobs) {
    if (!job.is_waiting() || !IsFinished(job.options)) continue;
    job.outcome = Outcome::kSkipped;
    RecallRow(job);
  }
}

void Solve(std::span<BatchJob> jobs, std::string_view task, Workers& workers) {
  workers.ForEach(task, jobs.size(), [&](std::size_t index) { jobs[index].Attempt([&] { SolveOne(jobs[index]); }); });
}

}  // namespace driftless
