#include "formats/fbx/materials.h"

#include <algorithm>
#include <cmath>

namespace driftless {
namespace {

std::string_view BytesOfContent(const FbxRecord& content) {
  const auto* held = content.values.empty() ? nullptr : std::get_if<FbxBytes>(content.values.data());
  return held ? std::string_view(held->bytes) : FbxText(content);
}

// Those that a Texture or a Video has, the relative one first.
std::vector<std::string_view> FileNamesOf(const FbxRecord& object) {
  std::vector<std::string_view> names;
  for (const char* child : {"RelativeFilename", "FileName", "Filename"}) {
    if (const std::string_view name = FbxText(ChildOf(object, child)); !name.empty()) names.push_back(name);
  }
  return names;
}

Eigen::Vector3f AsShares(const Eigen::Vector3d& color) { return color.cwiseMax(0).cwiseMin(1).cast<float>(); }

// Programs disagree on which of the three properties counts, and leave the others at 0 or 1.
double OpacityOf(const FbxRecord& material, const FbxProperties& properties) {
  const double factor = properties.Number("TransparencyFactor", 0);
  if (factor > 0 && factor < 1) return 1 - factor;
  const double opacity = 1 - factor * properties.Vector("TransparentColor").mean();
  return std::clamp(FbxProperties(material).Number("Opacity", std::isnan(opacity) ? 1 : opacity), 0.0, 1.0);
}

}  // namespace

FbxMaterials::FbxMaterials(const FbxObjects& objects, const std::filesystem::path& fbx_path, SceneGraph& scene,
                           FbxBudget& budget)
    : objects_(objects), scene_(scene), budget_(budget), folder_(fbx_path) {
  for (const FbxRecord* video : objects.All("Video")) {
    const FbxRecord& content = ChildOf(*video, "Content");
    if (BytesOfContent(content).empty()) continue;
    for (const std::string_view name : FileNamesOf(*video)) contents_by_name_.try_emplace(name, &content);
  }
}

const FbxRecord* FbxMaterials::TextureOn(const FbxRecord& material,
                                         std::initializer_list<std::string_view> properties) const {
  for (const auto& [object, property] : objects_.Sources(material)) {
    // Maya's and 3ds Max's own materials have names such as "Maya|baseColor".
    if (std::ranges::find(properties, property.substr(property.rfind('|') + 1)) == properties.end()) continue;
    budget_.SpendOn(*object, objects_);
    if (object->name == "Texture") return object;
    if (const auto layers = objects_.Sources(*object, "Texture"); !layers.empty()) return layers[0];
  }
  return nullptr;
}

int FbxMaterials::ImageOf(const FbxRecord* texture) {
  if (!texture) return -1;
  budget_.SpendOn(*texture, objects_);
  std::vector<std::string_view> names = FileNamesOf(*texture);
  const FbxRecord* content = nullptr;
  if (const auto videos = objects_.Sources(*texture, "Video"); !videos.empty()) {
    budget_.SpendOn(*videos[0], objects_);
    std::ranges::copy(FileNamesOf(*videos[0]), std::back_inserter(names));
    if (!BytesOfContent(ChildOf(*videos[0], "Content")).empty()) content = FindChild(*videos[0], "Content");
  }
  for (const std::string_view name : names) {
    budget_.Spend(name.size(), 256);  // Each of its parts may be looked up on the disk.
    if (!content && contents_by_name_.contains(name)) content = contents_by_name_[name];
  }
  if (!content && names.empty()) return -1;
  const std::string file_name = names.empty() ? "image" : FbxTextAsUtf8(LastPartOfPath(names[0]));
  const int next = static_cast<int>(scene_.images.size());
  if (content) {
    if (indices_.try_emplace(content, next).second) {
      budget_.Spend(BytesOfContent(*content).size());
      scene_.images.push_back({file_name, std::string(BytesOfContent(*content))});
    }
    return indices_[content];
  }
  std::optional<std::filesystem::path> path;
  for (const std::string_view name : names) {
    if (!path) path = folder_.Find(FbxTextAsUtf8(name));
  }
  const auto [found, is_new] = images_by_path_.try_emplace(path.value_or(file_name), next);
  if (is_new) scene_.images.push_back({file_name, path ? folder_.Read(*path) : ""});
  return found->second;
}

int FbxMaterials::IndexOf(const FbxRecord& material) {
  const auto [found, is_new] = indices_.try_emplace(&material, scene_.materials.size());
  if (!is_new) return found->second;
  const FbxProperties properties = objects_.Properties(material);
  Material made{.name = ObjectName(material)};
  made.color_image = ImageOf(TextureOn(material, {"DiffuseColor", "baseColor", "TEX_color_map", "base_color_map"}));
  made.normal_image = ImageOf(TextureOn(material, {"NormalMap", "normalCamera", "TEX_normal_map", "norm_map"}));
  made.emission_image =
      ImageOf(TextureOn(material, {"EmissiveColor", "emissionColor", "TEX_emissive_map", "emit_color_map"}));

  // In FBX an image takes its colour's place.
  const auto color_of = [&](const char* property, double otherwise, int image) {
    const bool has_image = image >= 0 && !scene_.images[image].bytes.empty();
    return has_image ? Eigen::Vector3d(1, 1, 1) : properties.Vector(property, Eigen::Vector3d::Constant(otherwise));
  };
  const bool has_cut_outs = TextureOn(material, {"TransparentColor", "TransparencyFactor"}) != nullptr;
  const Eigen::Vector3f color = AsShares(color_of("DiffuseColor", 0.8, made.color_image));
  made.color = {color.x(), color.y(), color.z(),
                has_cut_outs ? 1 : static_cast<float>(OpacityOf(material, properties))};
  made.is_translucent = has_cut_outs || made.color.w() < 1;
  made.emission = AsShares(color_of("EmissiveColor", 0, made.emission_image) * properties.Number("EmissiveFactor", 1));
  // As Blender has it.
  const double shininess = properties.Number("Shininess", properties.Number("ShininessExponent", 9));
  made.roughness = static_cast<float>(1 - std::sqrt(std::clamp(shininess, 0.0, 100.0)) / 10);
  scene_.materials.push_back(std::move(made));
  return found->second;
}

}  // namespace driftless
