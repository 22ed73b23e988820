#pragma once

#include "server/batch/batch_job.h"
#include "server/cli/process_flags.h"

namespace driftless {

struct RecordedTake {
  BatchJob job;                          // Its outputs are not yet named.
  std::vector<std::string> actor_names;  // Of the job's actors.
  std::string identity;                  // The same wherever the file is moved to.
};

// Applies the flags to the actors who streamed for long enough, and notes the others. Throws InputError.
RecordedTake ReadRecordedTake(const std::filesystem::path& path, const ProcessFlags& flags);

// Solves the flags' takes into a folder. Throws InputError for what concerns them all.
std::vector<BatchJob> SolveRecordedTakes(const ProcessFlags& flags, Workers& workers);

}  // namespace driftless
