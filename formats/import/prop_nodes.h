#pragma once

#include "formats/scene/scene.h"
#include "motion/rig/prop_tracks.h"

namespace driftless {

// As an export writes a prop.
inline bool IsPropNode(const SceneNode& node) {
  return node.parent < 0 && !node.is_joint && node.mesh < 0 && node.name.ends_with(kPropSuffix);
}

}  // namespace driftless
