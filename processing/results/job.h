#pragma once

#include <filesystem>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "processing/process.h"

namespace driftless {

enum class Outcome { kWaiting, kDone, kSkipped, kFailed };

// Enough of a job's inputs to tell later whether they have changed.
struct InputStamp {
  std::string sizes;                       // Copying a file again, whole this time, may leave its date as it was.
  std::filesystem::file_time_type newest;  // Later than any output, if an input is missing.
};

// One take to solve and keep, for a batch or for the console.
struct Job {
  struct ActorFinding {
    std::optional<std::size_t> actor;  // Of `options`; none for the footage.
    Finding finding;
  };

  std::string name;
  ProcessOptions options;
  std::vector<std::string> actor_names;  // In a recorded take.
  Outcome outcome = Outcome::kWaiting;
  bool is_ambiguous = false;
  std::vector<std::string> notes;

  // Solve() fills these.
  InputStamp read_inputs;
  std::vector<double> offsets_s;  // Of each actor.
  std::vector<ActorFinding> findings;

  bool is_waiting() const { return outcome == Outcome::kWaiting; }
  void Fail(std::string reason);
  // Does a step if the job is waiting. If that throws, this job has failed, and no other.
  void Attempt(const std::function<void()>& step);
};

// Where the results of jobs are kept, with what they were made from. Both calls may throw InputError.
class ResultStore {
 public:
  virtual ~ResultStore() = default;

  // Makes room for the job's files, and may add to them.
  virtual void Prepare(Job& job) = 0;
  // Records a solved job. Until then its files do not count as results.
  virtual void Keep(Job& job) = 0;
};

// Throws InputError, and then leaves earlier results as they were.
void Solve(Job& job, ResultStore& store, const ProgressCallback& on_progress);

std::vector<std::filesystem::path> InputsOf(const ProcessOptions& options);
std::vector<std::filesystem::path> OutputsOf(const ProcessOptions& options);
InputStamp StampOfInputs(const ProcessOptions& options);

}  // namespace driftless
