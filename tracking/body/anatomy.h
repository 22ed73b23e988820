#pragma once

#include <vector>

#include "motion/suit_recording.h"
#include "tracking/body/parts.h"
#include "tracking/body/sqm.h"

namespace driftless {

// The joints that carry a node.
struct SkinWeights {
  std::array<int, 2> joints;
  double first_weight = 1;
};

// An average adult's flesh on the suit's skeleton, in its standing pose. The three lists run in parallel.
struct Anatomy {
  std::vector<SqmNode> nodes;
  std::vector<SkinWeights> weights;
  std::vector<Part> parts;
};

Anatomy MakeAnatomy(const SuitRecording& suit);

}  // namespace driftless
