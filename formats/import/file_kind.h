#pragma once

#include <filesystem>
#include <string_view>

#include "base/error.h"

namespace driftless {

enum class MotionFormat { kBvh, kFbx, kGltf, kOther };

// By what a file holds, or else by its name. A pipe is BVH, as it can be read only once.
MotionFormat FormatOf(const std::filesystem::path& path);

// A clause about a file becomes a sentence. A sentence stays as it is.
InputError AboutFile(const std::filesystem::path& path, const InputError& error, std::string_view remedy);

}  // namespace driftless
