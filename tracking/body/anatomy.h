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

// How a node follows the actor's shape.
struct Flesh {
  Region region;
  Eigen::Matrix3d axes;  // Outwards from the body's middle, up the body or the limb, and forwards.
};

// An average adult's flesh on the suit's skeleton, in its standing pose. The first four lists run in parallel.
struct Anatomy {
  std::vector<SqmNode> nodes;
  std::vector<SkinWeights> weights;
  std::vector<Part> parts;
  std::vector<Flesh> flesh;
  std::array<int, kSupportCount> support_nodes{};
};

Anatomy MakeAnatomy(const SuitRecording& suit);

}  // namespace driftless
