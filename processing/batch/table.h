#pragma once

#include <iosfwd>

#include "processing/batch/batch_job.h"

namespace driftless {

// A row for each job, with its notes under it, and a line of totals.
void PrintTable(std::span<const BatchJob> jobs, Duration took, std::ostream& out);

}  // namespace driftless
