#pragma once

#include "cuda/contract/types.h"
#include "tracking/body/body.h"

namespace driftless {

// Gives the mesh the body's present shape, in the back ends' terms. It must be empty, or of this body.
void UpdateMesh(const Body& body, SkinnedMesh& mesh);

}  // namespace driftless
