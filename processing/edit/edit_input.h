#pragma once

#include "processing/edit/edit.h"

namespace driftless {

// A motion without its leading rest pose, which no edit may move or stretch.
struct EditedMotion {
  SuitRecording motion;
  bool has_rest_frame = false;  // Its standing pose goes in front again.
};

// A BVH file, or a take's actor as `process` solves them. Throws InputError.
EditedMotion ReadMotion(const std::filesystem::path& path, const EditOptions& options, std::ostream& out);

SuitRecording WithRestFrame(EditedMotion edited);

}  // namespace driftless
