#pragma once

#include "processing/batch/places.h"
#include "processing/batch/workers.h"
#include "processing/camera_input.h"
#include "processing/results/job.h"

namespace driftless {

// The places of each job's suit, from one pass over the video. Finished jobs are looked for too, as their stretches
// are no other take's. A job whose suit is bad fails. Throws InputError.
std::vector<TakePlaces> LocateTakes(CameraInput& camera, std::size_t actor_count, std::span<Job> jobs,
                                    Workers& workers);

}  // namespace driftless
