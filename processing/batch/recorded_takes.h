#pragma once

#include "formats/takes/take_reader.h"
#include "processing/batch/workers.h"
#include "processing/request.h"
#include "processing/results/job.h"

namespace driftless {

struct RecordedTake {
  Job job;  // Its outputs are not yet named.
  TakeSummary summary;
};

// Applies the request to the actors who streamed for long enough, and notes the others. Throws InputError.
RecordedTake ReadRecordedTake(const std::filesystem::path& path, const ProcessRequest& request);

// Solves the request's takes into a folder. Throws InputError for what concerns them all.
std::vector<Job> SolveRecordedTakes(const ProcessRequest& request, Workers& workers);

}  // namespace driftless
