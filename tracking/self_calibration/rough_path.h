#pragma once

#include "tracking/acquisition/alignment.h"
#include "tracking/self_calibration/glimpses.h"

namespace driftless {

// An actor in a glimpse, by the network's joints alone: right to some 5 % of the distance.
struct RoughPlace {
  SuitTime time;
  const Glimpse* glimpse;
  const Person* person;
  PosedBody posed;
  Placement placement;
};

// For the glimpses in which somebody plainly stands as the suit says.
std::vector<RoughPlace> RoughPath(std::span<const Glimpse> glimpses, const Camera& camera,
                                  const Performance& performance, const Alignment& alignment);

// Under the hips at the start of a path, and facing as they then do.
Placement FirstPlace(std::span<const RoughPlace> path);

// The turn and shift along the floor that take one path of a performance onto another. Neither is empty.
Placement OntoOther(std::span<const RoughPlace> path, std::span<const RoughPlace> other);

}  // namespace driftless
