#pragma once

#include <filesystem>
#include <initializer_list>
#include <map>
#include <string>

#include "formats/fbx/budget.h"
#include "formats/fbx/image_folder.h"
#include "formats/scene/scene.h"

namespace driftless {

// Adds materials and their images to a scene, each once.
class FbxMaterials {
 public:
  FbxMaterials(const FbxObjects& objects, const std::filesystem::path& fbx_path, SceneGraph& scene, FbxBudget& budget);

  int IndexOf(const FbxRecord& material);

 private:
  // That on any of these properties, or null.
  const FbxRecord* TextureOn(const FbxRecord& material, std::initializer_list<std::string_view> properties) const;
  int ImageOf(const FbxRecord* texture);

  const FbxObjects& objects_;
  SceneGraph& scene_;
  FbxBudget& budget_;
  ImageFolder folder_;
  std::map<const FbxRecord*, int> indices_;  // Of materials, and of the images that Content records hold.
  std::map<std::filesystem::path, int> images_by_path_;
  // Of the videos that show one file, only one holds it.
  std::map<std::string_view, const FbxRecord*> contents_by_name_;
};

}  // namespace driftless
