#pragma once

#include "processing/batch/batch_job.h"
#include "processing/batch/request.h"

namespace driftless {

struct RecordedTake {
  BatchJob job;                          // Its outputs are not yet named.
  std::vector<std::string> actor_names;  // Of the job's actors.
  std::string identity;                  // The same wherever the file is moved to.
};

// Applies the request to the actors who streamed for long enough, and notes the others. Throws InputError.
RecordedTake ReadRecordedTake(const std::filesystem::path& path, const ProcessRequest& request);

// Solves the request's takes into a folder. Throws InputError for what concerns them all.
std::vector<BatchJob> SolveRecordedTakes(const ProcessRequest& request, Workers& workers);

}  // namespace driftless
