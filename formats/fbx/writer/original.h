// Passes on the records of the file that a scene was read from.
#pragma once

#include <cstdint>
#include <set>
#include <span>

#include "formats/fbx/fbx_file.h"
#include "formats/fbx/writer/document.h"

namespace driftless {

// The ids of its takes' objects and, if the scene has no meshes, of all that only meshes need.
std::set<std::int64_t> DroppedObjects(const FbxFile& original, const SceneGraph& scene, const Animation& animation,
                                      std::span<const SceneNode> nodes);

// Adds the rest, with the images that lie beside it, but not the nodes' Models and their parents.
void KeepOriginal(const FbxFile& original, const std::set<std::int64_t>& dropped, FbxDocument& document);

}  // namespace driftless
