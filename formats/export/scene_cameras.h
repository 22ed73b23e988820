#pragma once

#include "formats/scene/animation.h"
#include "formats/scene/scene.h"
#include "formats/solved/solved_actor.h"

namespace driftless {

// A node for each camera that filmed the actor, with a track if it moved.
void AddCameras(const SolvedActor& actor, const Eigen::Affine3d& file_from_stage, SceneGraph& scene,
                Animation& animation);

}  // namespace driftless
