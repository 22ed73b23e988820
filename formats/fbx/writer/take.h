#pragma once

#include <span>

#include "formats/fbx/writer/arranged_nodes.h"
#include "formats/fbx/writer/document.h"
#include "formats/fbx/writer/models.h"
#include "formats/fbx/writer/settings.h"

namespace driftless {

// Adds the animation's curves, if it has frames. Returns the file's record Takes.
FbxRecord AddTake(const Animation& animation, const FbxTimeline& timeline, const ArrangedNodes& arranged,
                  std::span<const WrittenModel> models, FbxDocument& document);

}  // namespace driftless
