#pragma once

#include "formats/scene/binding.h"
#include "formats/solved/solved_actor.h"
#include "tracking/body/performance.h"

namespace driftless {

// A scene, and how it follows a clip.
struct BoundScene {
  SceneGraph scene;
  Binding binding;
};

// A node for each joint, in their order and with their axes, in a file whose unit is so long.
BoundScene SkeletonScene(const Skeleton& skeleton, const Pose& rest, double unit_m);

// The calibrated body, standing on the floor at the origin. Its bones have the body's scale but not their own
// corrections, so their lengths differ a little from a clip's. A node for the flesh of each squashed bone follows the
// joints'.
BoundScene BodyScene(const Performance& performance, std::span<const Squash> squashes, double unit_m);

}  // namespace driftless
