#pragma once

#include "base/progress.h"
#include "formats/export/delivery.h"
#include "processing/edit/edit.h"

namespace driftless {

struct EditInput {
  EditedMotion motion;  // Without its leading rest pose.
  bool had_rest_frame = false;
  std::shared_ptr<const CharacterFile> rig;  // An FBX's own.
  std::vector<Finding> warnings;
};

// A BVH or FBX file, or a take's actor as `process` solves them. Throws InputError.
EditInput ReadEditInput(const std::filesystem::path& path, const EditOptions& options,
                        const ProgressCallback& on_progress);

}  // namespace driftless
