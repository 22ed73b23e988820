#include "server/batch/batch_command.h"

#include <fmt/core.h>

#include <algorithm>
#include <ostream>

#include "motion/line_reader.h"
#include "server/batch/recorded_takes.h"
#include "server/batch/results_folder.h"
#include "server/batch/shoot.h"
#include "server/batch/table.h"
#include "server/exports/export.h"

namespace driftless {

std::span<const std::string_view> ResultExtensions() { return kExportExtensions; }

bool IsBatch(const ProcessFlags& flags) {
  std::error_code error;
  return (!flags.takes.empty() || std::filesystem::is_directory(flags.suits.front(), error)) &&
         NamesFolder(flags.outs.front());
}

void RunBatch(const ProcessFlags& flags, std::ostream& out) {
  const auto start = std::chrono::steady_clock::now();
  const std::vector<BatchJob> jobs = [&] {
    Workers workers(flags.jobs);
    return flags.takes.empty() ? SolveShoot(flags, workers) : SolveRecordedTakes(flags, workers);
  }();
  PrintTable(jobs, std::chrono::steady_clock::now() - start, out);
  out.flush();
  if (const auto failed = std::ranges::count(jobs, Outcome::kFailed, &BatchJob::outcome); failed > 0) {
    throw InputError(fmt::format("{} of {} takes failed; the table says why.", failed, jobs.size()));
  }
}

ProcessOptions OptionsOfOneTake(const ProcessFlags& flags, std::ostream& out) {
  std::error_code error;
  if (flags.takes.size() > 1 || std::filesystem::is_directory(flags.takes.front(), error)) {
    throw UsageError(fmt::format("--out {} names one file for many takes; give a folder, with a / at its end.",
                                 flags.outs.front().string()));
  }
  RecordedTake take = ReadRecordedTake(flags.takes.front(), flags);
  NameOutputs(flags, "actors in the take", take.job.options);
  for (const std::string& note : take.job.notes) out << fmt::format("Note: {}\n", Printable(note));
  return std::move(take.job.options);
}

}  // namespace driftless
