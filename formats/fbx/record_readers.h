// From a file's bytes to its records. These throw InputError with a clause.
#pragma once

#include <string_view>

#include "formats/fbx/budget.h"
#include "formats/fbx/record.h"

namespace driftless {

inline constexpr std::string_view kFbxMagic("Kaydara FBX Binary  \0\x1a", 22);
// Before it, objects have names for ids, and lists are not arrays.
inline constexpr int kFbxVersion7 = 7000;

struct FbxRecords {
  int version = 0;
  FbxRecord root;
};

FbxRecords ReadBinaryFbx(std::string_view bytes, FbxBudget& budget);

bool StartsAsTextFbx(std::string_view start);
FbxRecords ReadTextFbx(std::string_view text, FbxBudget& budget);

// Counts a record that has just been given its values. In a file before version 7, a long list becomes an array of
// doubles, which takes a fifth of the room.
void KeepFbxValues(FbxRecord& record, int version, FbxBudget& budget);

// The skeleton and the takes of a version 6 file, as version 7 has them. Meshes are left out.
FbxRecord UpgradeFbx6(FbxRecord old, FbxBudget& budget);

}  // namespace driftless
