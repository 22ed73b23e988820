#pragma once

#include "server/batch/batch_job.h"
#include "server/cli/process_flags.h"

namespace driftless {

// Locates each BVH of the folder that --suit names in the one video, and solves it there. Throws InputError for what
// concerns them all.
std::vector<BatchJob> SolveShoot(const ProcessFlags& flags, Workers& workers);

}  // namespace driftless
