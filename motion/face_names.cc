#include "motion/face_names.h"

#include <algorithm>
#include <cctype>
#include <map>
#include <set>

namespace driftless {
namespace {

struct FacePreset {
  std::string name;
  std::vector<std::string> shapes;  // ARKit's. It is their mean.
};

const std::vector<FacePreset>& PresetTable() {
  static const std::vector<FacePreset> presets = {
      {"aa", {"jawOpen"}},
      {"ih", {"mouthStretchLeft", "mouthStretchRight"}},
      {"ou", {"mouthPucker"}},
      {"ee", {"mouthUpperUpLeft", "mouthUpperUpRight"}},
      {"oh", {"mouthFunnel"}},
      {"blinkLeft", {"eyeBlinkLeft"}},
      {"blinkRight", {"eyeBlinkRight"}},
      {"blink", {"eyeBlinkLeft", "eyeBlinkRight"}},  // After the single eyes, so that it serves only without them.
      {"happy", {"mouthSmileLeft", "mouthSmileRight"}},
      {"angry", {"browDownLeft", "browDownRight"}},
      {"sad", {"mouthFrownLeft", "mouthFrownRight"}},
      {"surprised", {"eyeWideLeft", "eyeWideRight"}},
      {"relaxed", {}},
      {"lookUp", {"eyeLookUpLeft", "eyeLookUpRight"}},
      {"lookDown", {"eyeLookDownLeft", "eyeLookDownRight"}},
      {"lookLeft", {"eyeLookOutLeft", "eyeLookInRight"}},
      {"lookRight", {"eyeLookInLeft", "eyeLookOutRight"}},
  };
  return presets;
}

class ShapeMatcher {
 public:
  ShapeMatcher(std::span<const std::string> captured, std::span<const std::string> shown) {
    for (int index = 0; index < std::ssize(captured); ++index) captured_.emplace(ShapeKey(captured[index]), index);
    for (const std::string& name : shown) shares_[ShapeKey(name)];
    for (const auto& [key, index] : captured_) {
      if (shares_.contains(key)) Drive(key, index, 1);
    }
    for (const FacePreset& preset : PresetTable()) {
      const auto own = captured_.find(ShapeKey(preset.name));
      own == captured_.end() ? MakePreset(preset) : SplitPreset(preset, own->second);
    }
  }

  const std::vector<ShapeShare>& SharesOf(const std::string& name) const { return shares_.at(ShapeKey(name)); }

 private:
  void Drive(const std::string& key, int captured, float weight) {
    shares_[key].push_back({captured, weight});
    shown_.insert(captured);
  }

  void MakePreset(const FacePreset& preset) {
    if (!shares_.contains(ShapeKey(preset.name))) return;
    for (const std::string& shape : preset.shapes) {
      const auto source = captured_.find(ShapeKey(shape));
      if (source != captured_.end() && !shown_.contains(source->second))
        Drive(ShapeKey(preset.name), source->second, 1 / static_cast<float>(preset.shapes.size()));
    }
  }

  void SplitPreset(const FacePreset& preset, int captured) {
    if (shown_.contains(captured)) return;
    for (const std::string& shape : preset.shapes) {
      if (shares_.contains(ShapeKey(shape)) && !captured_.contains(ShapeKey(shape)))
        Drive(ShapeKey(shape), captured, 1);
    }
  }

  std::map<std::string, int> captured_;
  std::map<std::string, std::vector<ShapeShare>> shares_;
  std::set<int> shown_;
};

}  // namespace

std::string ShapeKey(std::string_view name) {
  static const std::map<std::string, std::string> older = {{"a", "aa"},       {"i", "ih"},       {"u", "ou"},
                                                           {"e", "ee"},       {"o", "oh"},       {"joy", "happy"},
                                                           {"sorrow", "sad"}, {"fun", "relaxed"}};
  std::string side;
  if (name.size() > 2 && std::string_view("_.").find(name.end()[-2]) != std::string_view::npos) {
    if (name.back() == 'L' || name.back() == 'l') side = "left";
    if (name.back() == 'R' || name.back() == 'r') side = "right";
    if (!side.empty()) name.remove_suffix(2);
  }
  // A prefix names the mesh or its deformer, but Blender numbers a copy after a dot.
  const std::size_t dot = name.find_last_of(".:");
  if (name.find_first_not_of("0123456789", dot + 1) != std::string_view::npos) name.remove_prefix(dot + 1);
  std::string key;
  for (const unsigned char letter : name) {
    if (letter >= 0x80 || std::isalnum(letter) != 0) key.push_back(static_cast<char>(std::tolower(letter)));
  }
  key += side;
  return older.contains(key) ? older.at(key) : key;
}

std::vector<std::string> FacePresets() {
  std::vector<std::string> names;
  for (const FacePreset& preset : PresetTable()) {
    if (!preset.name.starts_with("look")) names.push_back(preset.name);
  }
  return names;
}

std::vector<std::vector<ShapeShare>> MatchShapes(std::span<const std::string> captured,
                                                 std::span<const std::string> shown) {
  const ShapeMatcher matcher(captured, shown);
  std::vector<std::vector<ShapeShare>> shares;
  for (const std::string& name : shown) shares.push_back(matcher.SharesOf(name));
  return shares;
}

}  // namespace driftless
