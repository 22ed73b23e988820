#pragma once

#include "formats/import/scene_skeleton.h"

namespace driftless {

// A file may be saved in the middle of a motion. This gives its nodes the pose in which the person was built, if the
// bind matrices or the pre-rotations hold one, and says whether they now stand in a pose of rest. Every role is there.
bool PutAtRest(const SceneSkeleton& bones, SceneGraph& scene);

}  // namespace driftless
