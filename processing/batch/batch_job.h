#pragma once

#include <span>

#include "processing/batch/workers.h"
#include "processing/process.h"

namespace driftless {

enum class Outcome { kWaiting, kDone, kSkipped, kFailed };

// One take of a batch: a row of its table.
struct BatchJob {
  std::string name;
  ProcessOptions options;
  Outcome outcome = Outcome::kWaiting;
  bool is_ambiguous = false;
  std::vector<double> offsets_s;  // Of each actor.
  std::vector<std::string> notes;

  bool is_waiting() const { return outcome == Outcome::kWaiting; }
  void Fail(std::string reason);
  // Does a step if the job is waiting. If that throws, this job has failed, and no other.
  void Attempt(const std::function<void()>& step);
};

std::vector<std::filesystem::path> InputsOf(const ProcessOptions& options);
std::vector<std::filesystem::path> OutputsOf(const ProcessOptions& options);

// Throws UsageError if a job would write over an input of any job, or over another output.
void RefuseCollisions(std::span<const BatchJob> jobs);

// Fails the jobs whose result would replace a file that no batch wrote, such as a suit's own export.
void SpareForeignFiles(std::span<BatchJob> jobs);

// Skips the jobs whose outputs all exist, and whose inputs are neither newer nor of another size. They get the row that
// they had then.
void SkipFinished(std::span<BatchJob> jobs);

// Solves those that are waiting.
void Solve(std::span<BatchJob> jobs, std::string_view task, Workers& workers);

}  // namespace driftless
