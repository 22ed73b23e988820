// A character's file to edit and to spoil.
#pragma once

#include "formats/export/body_scene.h"
#include "formats/gltf/gltf_document.h"

namespace driftless {

// The body of SampleSkeleton() without fingers, with a texture and the morph targets "jawOpen", "eyeBlink_L" and
// "grin". The hips are node 0.
SceneGraph HeroScene();

// A file's parts. It also has an extension and an animation of its own.
GltfDocument AsDocument(const SceneGraph& scene);
std::string AsGlb(const GltfDocument& document);

// With the humanoid, and with "grin" as half of the expressions for a smile and for the vowel A. A VRM 0.x is turned
// round.
GltfDocument HeroVrm(int version);

}  // namespace driftless
