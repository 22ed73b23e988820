// A text file does not tell its values' types. These are the ones that Autodesk's SDK gives them in a binary file.
#pragma once

#include <string_view>

#include "formats/fbx/record.h"

namespace driftless {

// An empty array of the type that a record of this name holds.
FbxValue EmptyFbxArray(std::string_view record_name);

// For a record whose numbers are int64 or double, as they were spelt. Also respells names, and decodes base 64.
void GiveBinaryTypes(FbxRecord& record, std::string_view parent_name);

}  // namespace driftless
