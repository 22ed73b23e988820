#pragma once

#include <map>

#include "base/output_file.h"
#include "processing/edit/edit_input.h"

namespace driftless {

// Read once for all the files of a call.
using Characters = std::map<std::filesystem::path, std::shared_ptr<const CharacterFile>>;

struct EditSummary {
  std::vector<Finding> findings;
  std::string length;  // Of the result, in words.
};

// Applies the steps to one file, and fills and commits `file`. Throws InputError.
EditSummary EditFile(const std::filesystem::path& in, const EditOptions& options, const Characters& characters,
                     const ProgressCallback& on_progress, OutputFile& file);

}  // namespace driftless
