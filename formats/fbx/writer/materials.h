#pragma once

#include <cstdint>
#include <map>
#include <string>

#include "formats/fbx/writer/document.h"
#include "formats/fbx/writer/unique_names.h"
#include "formats/scene/scene.h"

namespace driftless {

// Adds a scene's materials, with their images, when they are first asked for.
class WrittenMaterials {
 public:
  WrittenMaterials(const SceneGraph& scene, FbxDocument& document) : scene_(scene), document_(document) {}

  // -1 gives a plain one.
  std::int64_t IdOf(int material);

 private:
  std::int64_t TextureOf(int image);

  const SceneGraph& scene_;
  FbxDocument& document_;
  std::map<int, std::int64_t> material_ids_, texture_ids_;
  UniqueNames material_names_, file_names_;
};

// The object that embeds an image's file, unless that is empty, under a relative path.
std::int64_t AddVideo(const std::string& path, std::string image, FbxDocument& document);

}  // namespace driftless
