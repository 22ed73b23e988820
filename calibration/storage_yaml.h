#pragma once

#include <string>
#include <vector>

#include "calibration/storage_syntax.h"

namespace driftless {

// Reads YAML, and OpenCV's dialect of it. Throws InputError, in which the file is called `name`.
StorageNode ParseYamlLines(const std::vector<std::string>& lines, const std::string& name);

}  // namespace driftless
