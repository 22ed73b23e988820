#pragma once

#include "server/batch/batch_job.h"
#include "server/batch/places.h"
#include "server/batch/shoot_video.h"

namespace driftless {

// The places of each job's suit, from one pass over the video and a second look at a few stretches for each. Finished
// jobs are looked for too, as their stretches are no other take's. A job whose suit is bad fails. Throws InputError.
std::vector<TakePlaces> LocateTakes(const ShootVideo& video, std::span<BatchJob> jobs, Workers& workers);

}  // namespace driftless
