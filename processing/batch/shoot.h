#pragma once

#include "processing/batch/workers.h"
#include "processing/request.h"
#include "processing/results/job.h"

namespace driftless {

// Locates each BVH of the folder that --suit names in the one video, and solves it there. Throws InputError for what
// concerns them all.
std::vector<Job> SolveShoot(const ProcessRequest& request, Workers& workers);

}  // namespace driftless
