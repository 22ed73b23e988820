#pragma once

#include <cstdint>
#include <vector>

#include "formats/fbx/writer/document.h"
#include "formats/scene/scene.h"

namespace driftless {

// Those of its surfaces, each once. A Model must list them in this order.
std::vector<int> MaterialSlots(const Mesh& mesh);

// Its vertices are those of one surface after another. Returns the id.
std::int64_t AddGeometry(const Mesh& mesh, FbxDocument& document);

// Returns the id of each morph target's channel.
std::vector<std::int64_t> AddBlendShapes(const Mesh& mesh, std::int64_t geometry, FbxDocument& document);

}  // namespace driftless
