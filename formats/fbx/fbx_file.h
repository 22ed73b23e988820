#pragma once

#include <filesystem>

#include "formats/fbx/record.h"
#include "formats/scene/animation.h"
#include "formats/scene/scene.h"

namespace driftless {

// An FBX file as it is stored, and as a scene. The calls below throw InputError with a clause, such as "it is cut
// short".
struct FbxFile {
  int version = 0;  // As 7400. Of one before 7000, only the skeleton and the takes are read, into version 7's records.
  FbxRecord records;
  SceneGraph scene;
  std::vector<std::int64_t> model_ids;                 // For each node.
  std::vector<std::vector<std::int64_t>> channel_ids;  // For each mesh, the BlendShapeChannel of each morph target.
  std::filesystem::path path;
};

// By its first bytes, binary or text.
bool IsFbx(const std::filesystem::path& path);

// Images that the file does not hold are looked for in its own folder and below, and nowhere else.
FbxFile ReadFbx(const std::filesystem::path& path);

struct FbxTake {
  std::string name;
  double duration_s = 0;  // 0 if nothing moves in it.
};

std::vector<FbxTake> ListTakes(const FbxFile& file);

// One of those, with a frame for each of its keys if they are evenly spaced, and else at the file's rate.
Animation ReadTake(const FbxFile& file, int take);

}  // namespace driftless
