#pragma once

#include <span>
#include <string>
#include <vector>

namespace driftless {

// The same for all spellings of a blend shape: "blendShape1.EyeBlink_L" and "eyeBlinkLeft", or VRM 0.x's "Joy" and
// 1.0's "happy".
std::string ShapeKey(std::string_view name);

// VRM 1.0's presets for the mouth, the eyelids and the moods.
std::vector<std::string> FacePresets();

// A share of one of the shapes that were captured.
struct ShapeShare {
  int captured = 0;
  float weight = 1;
};

// What drives each of a character's shapes. One of the same name does. Else VRM's presets are made of ARKit's shapes,
// or those of the presets, as far as the character does not show them already.
std::vector<std::vector<ShapeShare>> MatchShapes(std::span<const std::string> captured,
                                                 std::span<const std::string> shown);

}  // namespace driftless
