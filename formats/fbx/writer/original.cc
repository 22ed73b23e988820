#include "formats/fbx/writer/original.h"

#include <algorithm>
#include <array>
#include <map>
#include <string_view>

#include "formats/fbx/properties.h"
#include "formats/fbx/writer/entries.h"
#include "formats/fbx/writer/materials.h"

namespace driftless {
namespace {

constexpr std::array<std::string_view, 10> kKindsOfMeshes = {
    "Geometry", "Deformer",       "Material",     "Texture", "LayeredTexture",
    "Video",    "Implementation", "BindingTable", "Cache",   "SelectionNode"};

FbxRecord PoseWithout(const std::set<std::int64_t>& dropped, FbxRecord pose) {
  std::erase_if(pose.children, [&](const FbxRecord& child) {
    return child.name == "PoseNode" && dropped.contains(FbxInteger(ChildOf(child, "Node")).value_or(0));
  });
  const auto count = static_cast<std::int32_t>(std::ranges::count(pose.children, "PoseNode", &FbxRecord::name));
  for (FbxRecord& child : pose.children) {
    if (child.name == "NbPoseNodes") child.values = {count};
  }
  return pose;
}

bool HoldsImage(const FbxRecord& video) {
  const std::vector<FbxValue>& values = ChildOf(video, "Content").values;
  const auto* content = values.empty() ? nullptr : std::get_if<FbxBytes>(&values.front());
  return content && !content->bytes.empty();
}

// The scene's images that the file names but does not hold. Each is handed out once, as importers share an embedded
// image among all objects that name its file.
class ImagesBeside {
 public:
  ImagesBeside(const SceneGraph& scene, const FbxObjects& objects) {
    for (const SceneImage& image : scene.images) {
      if (!image.bytes.empty()) by_name_.emplace(image.name, &image);
    }
    for (const FbxRecord* video : objects.All("Video")) {
      if (HoldsImage(*video)) held_paths_.insert(PathOf(*video));
    }
  }

  // For a Video or a Texture. It may be null.
  const SceneImage* Take(const FbxRecord& object) {
    const std::string path = PathOf(object);
    const auto found = by_name_.find(path.substr(path.find_last_of("/\\") + 1));
    return found != by_name_.end() && held_paths_.insert(path).second ? found->second : nullptr;
  }

 private:
  static std::string PathOf(const FbxRecord& object) {
    for (const char* field : {"RelativeFilename", "Filename", "FileName"}) {
      const std::string_view path = FbxText(ChildOf(object, field));
      if (!path.empty() && path != ".") return FbxTextAsUtf8(path);
    }
    return "";
  }

  std::map<std::string, const SceneImage*> by_name_;
  std::set<std::string> held_paths_;
};

FbxRecord WithImage(FbxRecord video, const SceneImage& image) {
  std::erase_if(video.children, [](const FbxRecord& child) { return child.name == "Content"; });
  video.children.push_back(FbxField("Content", FbxBytes{image.bytes}));
  return video;
}

void KeepObjects(const FbxFile& original, const std::set<std::int64_t>& dropped, const std::set<std::int64_t>& models,
                 FbxDocument& document) {
  const FbxObjects objects(original.records);
  ImagesBeside images(original.scene, objects);
  for (const FbxRecord& object : ChildOf(original.records, "Objects").children) {
    const std::int64_t id = ObjectId(object);
    if (objects.Find(id) != &object || dropped.contains(id) || models.contains(id)) continue;
    const bool lacks_video = object.name == "Texture" && objects.Sources(object, "Video").empty();
    const SceneImage* image = lacks_video || object.name == "Video" ? images.Take(object) : nullptr;
    if (object.name == "Pose") {
      const FbxRecord pose = PoseWithout(dropped, object);
      if (FindChild(pose, "PoseNode")) document.Add(pose);
    } else if (image && !lacks_video) {
      document.Add(WithImage(object, *image));
    } else {
      document.Add(object);
      if (image)
        document.Connect(AddVideo(std::string(FbxText(ChildOf(object, "RelativeFilename"))), *image, document), id);
    }
  }
}

}  // namespace

std::set<std::int64_t> DroppedObjects(const FbxFile& original, const SceneGraph& scene, const Animation& animation,
                                      std::span<const SceneNode> nodes) {
  std::set<std::int64_t> needed;  // Models that something hangs on or moves.
  const auto need = [&](int node) {
    if (node >= 0 && node < std::ssize(original.model_ids)) needed.insert(original.model_ids[node]);
  };
  for (int node = 0; node < std::ssize(nodes); ++node) {
    need(nodes[node].parent);
    if (nodes[node].is_joint || !nodes[node].notes.empty()) need(node);
  }
  for (const NodeTrack& track : animation.nodes) need(track.node);

  std::set<std::int64_t> dropped;
  for (const FbxRecord& object : ChildOf(original.records, "Objects").children) {
    const bool serves_meshes = object.name == "Model"
                                   ? ObjectClass(object) == "Mesh" && !needed.contains(ObjectId(object))
                                   : std::ranges::count(kKindsOfMeshes, object.name) > 0;
    if (object.name.starts_with("Animation") || (serves_meshes && scene.meshes.empty()))
      dropped.insert(ObjectId(object));
  }
  dropped.erase(0);
  return dropped;
}

void KeepOriginal(const FbxFile& original, const std::set<std::int64_t>& dropped, FbxDocument& document) {
  const std::set<std::int64_t> models(original.model_ids.begin(), original.model_ids.end());
  KeepObjects(original, dropped, models, document);
  for (const FbxRecord& connection : ChildOf(original.records, "Connections").children) {
    const std::string_view type = FbxText(connection);
    const std::int64_t source = FbxInteger(connection, 1).value_or(0);
    const std::int64_t destination = FbxInteger(connection, type.starts_with('P') ? 3 : 2).value_or(0);
    const bool leads_to_parent =
        type == "OO" && models.contains(source) && (destination == 0 || models.contains(destination));
    if (!leads_to_parent && !dropped.contains(source) && !dropped.contains(destination))
      document.AddConnection(connection);
  }
}

}  // namespace driftless
