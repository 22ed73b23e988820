#pragma once

#include "processing/batch/recorded_takes.h"
#include "processing/results/results_folder.h"

namespace driftless {

// Of the takes that have no calibration, those whose cameras stand alike share one: the longest is solved first, and
// the others are given what it finds.
void ShareFoundCameras(std::span<Job> jobs, std::span<const RecordedTake> takes, ResultsFolder& folder,
                       Workers& workers);

}  // namespace driftless
