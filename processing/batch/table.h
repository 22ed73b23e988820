#pragma once

#include <iosfwd>

#include "processing/results/job.h"

namespace driftless {

// A row for each job, with its notes under it, and a line of totals. Then throws InputError if one has failed.
void ReportBatch(std::span<const Job> jobs, Duration took, std::ostream& out);

}  // namespace driftless
