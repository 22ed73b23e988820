// What a run has to say, in words, for the terminal and the report alike.
#pragma once

#include "formats/solved/solved_actor.h"
#include "processing/process.h"
#include "tracking/acquisition/alignment.h"
#include "tracking/solution.h"

namespace driftless {

std::vector<Finding> DescribeActor(const ActorOptions& options, const AlignmentResult& aligned,
                                   const Solution& solution);

}  // namespace driftless
