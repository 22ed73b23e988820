#pragma once

#include "processing/batch/workers.h"
#include "processing/request.h"
#include "processing/results/job.h"

namespace driftless {

// Locates each take of the folders that --suit names, one for each actor, in the one video, and solves it there, with
// the other actors' takes that it overlaps. Throws InputError for what concerns them all.
std::vector<Job> SolveShoot(const ProcessRequest& request, Workers& workers);

}  // namespace driftless
