#pragma once

#include "processing/batch/batch_job.h"
#include "processing/batch/request.h"

namespace driftless {

// Locates each BVH of the folder that --suit names in the one video, and solves it there. Throws InputError for what
// concerns them all.
std::vector<BatchJob> SolveShoot(const ProcessRequest& request, Workers& workers);

}  // namespace driftless
