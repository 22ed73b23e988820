#pragma once

#include "formats/gltf/accessors.h"
#include "formats/scene/scene.h"

namespace driftless {

// Fills the scene's meshes, materials and images. Without `accessors`, the meshes have morph targets but no surfaces.
void ReadGltfMeshes(const GltfDocument& document, Accessors* accessors, SceneGraph& scene);

}  // namespace driftless
