#pragma once

#include "formats/scene/binding.h"
#include "motion/rig/rig.h"

namespace driftless {

// The vertices of the left and the right foot that can be the lowest. None for a foot that moves no mesh.
std::array<std::vector<SkinPoint>, 2> FindFeet(const SceneGraph& scene, const Binding& binding,
                                               const SuitRecording& person);

}  // namespace driftless
