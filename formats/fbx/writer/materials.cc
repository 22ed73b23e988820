#include "formats/fbx/writer/materials.h"

#include <algorithm>
#include <cmath>

#include "base/files.h"
#include "formats/fbx/image_folder.h"
#include "formats/fbx/writer/entries.h"

namespace driftless {
namespace {

// FBX has no metal or roughness. They are put as Blender takes them back.
FbxRecord PhongEntries(const Material& material) {
  const double opacity = material.is_translucent ? material.color.w() : 1;
  const double shininess = std::pow(10 * (1.0 - material.roughness), 2);
  const Eigen::Vector3d color = material.color.head<3>().cast<double>(), emission = material.emission.cast<double>();
  const auto grey = [](const char* name, double level) {
    return FbxEntry(name, kFbxColor, Eigen::Vector3d(level, level, level));
  };
  return FbxEntries({FbxEntry("DiffuseColor", kFbxColor, color), FbxEntry("DiffuseFactor", kFbxMovingNumber, 1.0),
                     FbxEntry("EmissiveColor", kFbxColor, emission), FbxEntry("EmissiveFactor", kFbxMovingNumber, 1.0),
                     grey("AmbientColor", 0), grey("TransparentColor", opacity < 1 ? 1 : 0),
                     FbxEntry("TransparencyFactor", kFbxMovingNumber, 1 - opacity),
                     FbxEntry("Opacity", kFbxDouble, opacity), grey("SpecularColor", 0.2),
                     FbxEntry("SpecularFactor", kFbxMovingNumber, 0.25), FbxEntry("Shininess", kFbxDouble, shininess),
                     FbxEntry("ShininessExponent", kFbxMovingNumber, shininess),
                     FbxEntry("ReflectionFactor", kFbxMovingNumber, double{material.metallic})});
}

}  // namespace

std::int64_t WrittenMaterials::IdOf(int material) {
  std::int64_t& id = material_ids_[material];
  if (id != 0) return id;
  const Material given = material < 0 ? Material() : scene_.materials[material];
  id = document_.Add(
      {"Material", "Material"}, material_names_.Take(given.name.empty() ? "Material" : given.name),
      {FbxField("Version", 102), FbxField("ShadingModel", "phong"), FbxField("MultiLayer", 0), PhongEntries(given)});
  // Opacity is left to the colour's image. As TransparentColor, three.js would take its green for it.
  for (const auto& [image, property] : {std::pair(given.color_image, "DiffuseColor"),
                                        {given.normal_image, "NormalMap"},
                                        {given.emission_image, "EmissiveColor"}}) {
    if (image >= 0) document_.Connect(TextureOf(image), id, property);
  }
  return id;
}

std::int64_t WrittenMaterials::TextureOf(int image) {
  std::int64_t& id = texture_ids_[image];
  if (id != 0) return id;
  const SceneImage& given = scene_.images[image];
  // Importers unpack images into one folder, by these names. One that is not embedded must keep its own.
  const std::size_t dot = std::min(given.name.rfind('.'), given.name.size());
  const std::string ending = dot + 1 < given.name.size() ? "." + AsFileName(given.name.substr(dot + 1)) : "";
  const std::string file =
      given.bytes.empty() ? given.name : file_names_.Take(AsFileName(given.name.substr(0, dot)), ending);
  id = document_.Add(
      {"Texture", "Texture"}, file,
      {FbxField("Type", "TextureVideoClip"), FbxField("Version", 202),
       FbxField("TextureName", FbxObjectName(file, "Texture")), FbxEntries({FbxEntry("UseMaterial", kFbxBool, 1)}),
       FbxField("Media", FbxObjectName(file, "Video")), FbxField("FileName", file),
       FbxField("RelativeFilename", file)});
  document_.Connect(AddVideo(file, given.bytes, document_), id);
  return id;
}

std::int64_t AddVideo(const std::string& path, std::string image, FbxDocument& document) {
  std::vector<FbxRecord> children = {
      FbxField("Type", "Clip"), FbxEntries({FbxEntry("Path", {"KString", "XRefUrl"}, path)}), FbxField("UseMipMap", 0),
      FbxField("Filename", path), FbxField("RelativeFilename", path)};
  if (!image.empty()) children.push_back(FbxField("Content", FbxBytes{std::move(image)}));
  return document.Add({"Video", "Video", "Clip"}, LastPartOfPath(path), std::move(children));
}

}  // namespace driftless
