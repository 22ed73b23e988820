#pragma once

#include <span>
#include <vector>

#include "tracking/fusion/root_filter.h"

namespace driftless {

struct SolvedPath {
  std::vector<Placed> placed;    // For each sample,
  std::vector<Placement> shown;  // and where a frame would show the body then.
  double scale_sigma = 0;
};

// Drops the fixes that a later search showed to have followed someone else, or to have the body turned the wrong way.
std::vector<Fix> WithoutOverturned(std::span<const Fix> fixes);

// Places every sample from the whole take, past and future: RootFilter's model, run as a smoother. Both lists are in
// order of time and not empty.
SolvedPath SolvePath(std::span<const SuitSample> samples, std::span<const Fix> fixes, const FusionOptions& options);

}  // namespace driftless
