#include "drivers/suits/vmc_face.h"

#include <algorithm>
#include <map>
#include <set>

#include "base/line_reader.h"

namespace driftless::vmc {
namespace {

struct PresetNames {
  std::string_view vrm0, vrm1;
};

// VRM 0.x's are spelt as UniVRM's enumeration, which some receivers match letter for letter.
constexpr PresetNames kPresetNames[] = {{"A", "aa"},
                                        {"I", "ih"},
                                        {"U", "ou"},
                                        {"E", "ee"},
                                        {"O", "oh"},
                                        {"Blink", "blink"},
                                        {"Blink_L", "blinkLeft"},
                                        {"Blink_R", "blinkRight"},
                                        {"Joy", "happy"},
                                        {"Angry", "angry"},
                                        {"Sorrow", "sad"},
                                        {"Fun", "relaxed"},
                                        {"LookUp", "lookUp"},
                                        {"LookDown", "lookDown"},
                                        {"LookLeft", "lookLeft"},
                                        {"LookRight", "lookRight"},
                                        {"Neutral", "neutral"}};

const PresetNames* FindPreset(std::string_view name) {
  const auto* const found = std::ranges::find_if(kPresetNames, [&](const PresetNames& preset) {
    return EqualsIgnoringCase(name, preset.vrm0) || EqualsIgnoringCase(name, preset.vrm1);
  });
  return found == std::end(kPresetNames) ? nullptr : found;
}

// ARKit's shapes by their keys, with the capitals of "perfect sync" avatars and of Godot's tracker.
const std::map<std::string, std::string>& PerfectSyncNames() {
  static const std::map<std::string, std::string> names = [] {
    std::map<std::string, std::string> by_key;
    for (const char* name :
         {"BrowInnerUp", "CheekPuff", "JawForward", "JawOpen", "MouthClose", "MouthFunnel", "MouthPucker",
          "MouthRollLower", "MouthRollUpper", "MouthShrugLower", "MouthShrugUpper", "TongueOut"}) {
      by_key[ShapeKey(name)] = name;
    }
    for (const std::string stem :
         {"BrowDown",       "BrowOuterUp", "CheekSquint", "EyeBlink",     "EyeLookDown",  "EyeLookIn",   "EyeLookOut",
          "EyeLookUp",      "EyeSquint",   "EyeWide",     "Jaw",          "Mouth",        "MouthDimple", "MouthFrown",
          "MouthLowerDown", "MouthPress",  "MouthSmile",  "MouthStretch", "MouthUpperUp", "NoseSneer"}) {
      for (const char* side : {"Left", "Right"}) by_key[ShapeKey(stem + side)] = stem + side;
    }
    return by_key;
  }();
  return names;
}

// Editors leave unused expressions in the file. A preset without morph targets may still change a texture, and is
// harmless if not, unless it keeps the blink from the preset for both eyes.
bool MayShow(const Expression& expression) {
  const PresetNames* const preset = FindPreset(expression.name);
  return !expression.parts.empty() || (preset != nullptr && !preset->vrm0.starts_with("Blink_"));
}

}  // namespace

FaceTranslator::FaceTranslator(const CodecOptions& options, std::span<const Expression> expressions)
    : has_vrm1_names_(options.Is("preset_names", "vrm1")) {
  for (const Expression& expression : expressions) {
    avatar_names_.push_back(expression.name);
    if (MayShow(expression)) wanted_.push_back(expression.name);
  }
  if (options.Is("presets", "on")) wanted_ = FacePresets();
  if (options.Is("presets", "off")) wanted_.clear();
}

const std::vector<BlendShape>& FaceTranslator::Translate(const std::vector<BlendShape>& face) {
  if (!std::ranges::equal(face, captured_, {}, &BlendShape::name)) {
    captured_.resize(face.size());
    std::ranges::transform(face, captured_.begin(), &BlendShape::name);
    Match();
  }
  for (std::size_t shape = 0; shape < sent_.size(); ++shape) {
    float weight = 0;
    for (const ShapeShare& share : shares_[shape]) weight += share.weight * face[share.captured].weight;
    sent_[shape].weight = std::min(weight, 1.0F);
  }
  return sent_;
}

std::string FaceTranslator::Spell(const std::string& name) const {
  const std::string key = ShapeKey(name);
  auto own = std::ranges::find(avatar_names_, name);
  if (own == avatar_names_.end()) own = std::ranges::find(avatar_names_, key, ShapeKey);
  const bool is_avatars = own != avatar_names_.end();
  if (const PresetNames* const preset = FindPreset(is_avatars ? *own : name))
    return std::string(has_vrm1_names_ ? preset->vrm1 : preset->vrm0);
  if (is_avatars) return *own;
  return PerfectSyncNames().contains(key) ? PerfectSyncNames().at(key) : name;
}

void FaceTranslator::Match() {
  sent_.clear();
  shares_.clear();
  std::set<std::string> taken;
  const auto add = [&](const std::string& name, std::vector<ShapeShare> shares) {
    std::string spelt = Spell(name).substr(0, kLongestName);
    if (!taken.insert(spelt).second) return;
    sent_.push_back({std::move(spelt)});
    shares_.push_back(std::move(shares));
  };
  // A receiver passes over the names that its avatar lacks, and Godot's takes only ARKit's.
  for (int shape = 0; shape < std::ssize(captured_); ++shape) add(captured_[shape], {{shape}});
  const std::vector<std::vector<ShapeShare>> made = MatchShapes(captured_, wanted_);
  for (std::size_t shape = 0; shape < made.size(); ++shape) {
    if (!made[shape].empty()) add(wanted_[shape], made[shape]);
  }
}

}  // namespace driftless::vmc
