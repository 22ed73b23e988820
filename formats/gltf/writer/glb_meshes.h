#pragma once

#include "formats/gltf/writer/glb_builder.h"
#include "formats/scene/scene.h"

namespace driftless {

// Adds the scene's meshes, skins, materials and images to a file that has its nodes, and nothing else of it.
void AddMeshes(const SceneGraph& scene, GlbBuilder& glb);

}  // namespace driftless
