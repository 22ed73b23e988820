#include "processing/batch/table.h"

#include <fmt/format.h>

#include <algorithm>
#include <ostream>

#include "base/error.h"
#include "base/line_reader.h"

namespace driftless {
namespace {

struct TableRow {
  std::string take, result, offsets, files;
  std::span<const std::string> notes;
};

TableRow RowOf(const Job& job) {
  if (job.outcome == Outcome::kFailed) return {Printable(job.name), "failed", "-", "-", job.notes};
  std::string result = job.outcome == Outcome::kSkipped ? "skipped" : "done";
  if (job.is_ambiguous) result += ", ambiguous";
  std::vector<std::string> files;
  files.reserve(job.options.actors.size());
  for (const ActorOptions& actor : job.options.actors) files.push_back(Printable(actor.out.string()));
  return {Printable(job.name), result,
          job.offsets_s.empty() ? "-" : fmt::format("{:.3f}", fmt::join(job.offsets_s, ", ")),
          fmt::format("{}", fmt::join(files, ", ")), job.notes};
}

}  // namespace

void ReportBatch(std::span<const Job> jobs, Duration took, std::ostream& out) {
  std::vector<TableRow> rows = {{"Take", "Result", "Offset (s)", "Output"}};
  std::ranges::transform(jobs, std::back_inserter(rows), RowOf);
  std::size_t take_width = 0, result_width = 0, offsets_width = 0;
  for (const TableRow& row : rows) {
    take_width = std::max(take_width, row.take.size());
    result_width = std::max(result_width, row.result.size());
    offsets_width = std::max(offsets_width, row.offsets.size());
  }
  for (const TableRow& row : rows) {
    out << fmt::format("{:<{}}  {:<{}}  {:>{}}  {}\n", row.take, take_width, row.result, result_width, row.offsets,
                       offsets_width, row.files);
    for (const std::string& note : row.notes) out << fmt::format("    {}\n", Printable(note));
  }
  const auto count = [&](Outcome outcome) { return std::ranges::count(jobs, outcome, &Job::outcome); };
  out << fmt::format("{} done, {} skipped, {} failed. Took {:.1f} s.\n", count(Outcome::kDone),
                     count(Outcome::kSkipped), count(Outcome::kFailed), ToSeconds(took));
  out.flush();
  if (const auto failed = count(Outcome::kFailed); failed > 0)
    throw InputError(fmt::format("{} of {} takes failed; the table says why.", failed, jobs.size()));
}

}  // namespace driftless
