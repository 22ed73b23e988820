#pragma once

#include "tracking/perception/network/blaze_pose.h"

namespace driftless {

// Answers as one of `make`'s networks would, but makes the calls that it is told to expect on all cores.
std::unique_ptr<PersonNetwork> MakeParallelNetwork(NetworkMaker make);

}  // namespace driftless
