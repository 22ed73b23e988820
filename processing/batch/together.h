#pragma once

#include <span>

#include "processing/results/job.h"

namespace driftless {

// Solves jobs of one actor each, in one video, as one, so that each actor is known when they hide another. Each is kept
// as if it had been solved alone, with a copy of any report and overlay. The first one's cameras serve. Throws
// InputError.
void SolveTogether(std::span<Job> jobs, ResultStore& store);

}  // namespace driftless
