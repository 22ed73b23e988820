#pragma once

#include <optional>
#include <vector>

#include "motion/rig/rig.h"

namespace driftless {

// How one joint has to rest to lie as its like in another rig does.
struct RestChange {
  Eigen::Quaterniond turn;  // Of its bones, in the world.
  Eigen::Vector3d offset;
  std::optional<Eigen::Vector3d> end_site;
};

// For each joint of `rig`, if `like` is the same body at any size: it has the same joints, and bones of the same
// proportions to a millimetre, however they are turned at rest.
std::optional<std::vector<RestChange>> RestOfSameBody(const Rig& rig, const Rig& like);

}  // namespace driftless
