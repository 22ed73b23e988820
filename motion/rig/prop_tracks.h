// Props beside a clip, and inside it for the files that know only joints.
#pragma once

#include <string_view>

#include "motion/rig/grip.h"

namespace driftless {

inline constexpr std::string_view kPropSuffix = "_prop";

struct PropTrack {
  std::string name;
  std::vector<Grip> grips;  // For each frame of the clip, on the rig of its RiggedClip.
};

// The clip with a further joint under its root for each prop: "Sword_prop", which gets no role whatever the name.
// In a leading rest pose they lie on the root.
Clip WithPropJoints(const SuitRecording& body, std::span<const PropTrack> props);

// The way back: takes such joints out of the body, up to kMostActorProps.
std::vector<PropTrack> TakePropJoints(SuitRecording& body);

}  // namespace driftless
