// Makes the small records that objects consist of.
#pragma once

#include <Eigen/Geometry>
#include <string_view>

#include "formats/fbx/record.h"
#include "formats/scene/scene.h"

namespace driftless {

// A record of one value.
FbxRecord FbxField(std::string_view name, FbxValue value);
FbxRecord FbxField(std::string_view name, const Eigen::Affine3d& matrix);

// How an entry of Properties70 is declared. The flag A lets curves move it, and U marks it as a user's.
struct FbxEntryType {
  std::string_view type, label, flags;
};

inline constexpr FbxEntryType kFbxInt{"int", "Integer"}, kFbxEnum{"enum"}, kFbxBool{"bool"};
inline constexpr FbxEntryType kFbxDouble{"double", "Number"}, kFbxMovingNumber{"Number", "", "A"};
inline constexpr FbxEntryType kFbxVector{"Vector3D", "Vector"}, kFbxColor{"Color", "", "A"};
inline constexpr FbxEntryType kFbxString{"KString"}, kFbxTime{"KTime", "Time"};

FbxRecord FbxEntry(std::string_view name, const FbxEntryType& type, FbxValue value);
FbxRecord FbxEntry(std::string_view name, const FbxEntryType& type, const Eigen::Vector3d& value);
FbxRecord FbxEntries(std::vector<FbxRecord> entries);

// In the object's Properties70, where each takes the place of any entry of its name.
void SetEntries(std::vector<FbxRecord> entries, FbxRecord& object);

// As a user's property. A list of other than three numbers becomes text.
FbxRecord NoteEntry(const SceneNote& note);

// As "Hips\0\1Model". A NUL, which would end the name, becomes a question mark.
std::string FbxObjectName(std::string_view name, std::string_view kind);

}  // namespace driftless
