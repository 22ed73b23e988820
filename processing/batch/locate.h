#pragma once

#include "processing/batch/batch_job.h"
#include "processing/batch/places.h"
#include "processing/footage.h"

namespace driftless {

// The places of each job's suit, from one pass over the video. Finished jobs are looked for too, as their stretches
// are no other take's. A job whose suit is bad fails. Throws InputError.
std::vector<TakePlaces> LocateTakes(Footage& footage, std::optional<Frame> background, std::span<BatchJob> jobs,
                                    Workers& workers);

}  // namespace driftless
