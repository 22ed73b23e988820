#pragma once

#include "formats/scene/animation.h"
#include "formats/scene/scene.h"
#include "motion/edit/edited_motion.h"

namespace driftless {

// A plain node at the top of the scene for each prop, with a key for each frame.
void AddPropNodes(const EditedMotion& motion, const Eigen::Affine3d& file_from_world, SceneGraph& scene,
                  Animation& animation);

// Without the scale.
void AddKey(const NodePose& pose, NodeTrack& track);

}  // namespace driftless
