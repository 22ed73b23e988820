// What a run has to say, in words, for the terminal and the report alike.
#pragma once

#include "formats/solved/solved_actor.h"
#include "processing/footage.h"
#include "tracking/acquisition/alignment.h"
#include "tracking/solution.h"

namespace driftless {

std::vector<Finding> DescribeActor(const ActorOptions& options, const AlignmentResult& aligned,
                                   const Solution& solution);

// Warnings about footage that has been streamed.
std::vector<Finding> DescribeFootage(const Footage& footage);

}  // namespace driftless
