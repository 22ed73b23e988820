#pragma once

#include "motion/rig/rigged_clip.h"

namespace driftless {

// A skeleton to retarget onto.
struct Character {
  // With no frames. Its first_motion_frame is 1 if a clip of it needs its standing pose in front. It has a person's
  // size,
  SuitRecording recording;
  double size = 1;                             // and the character is this many times as large.
  std::array<std::vector<SkinPoint>, 2> feet;  // Of its mesh, on the recording's joints.
};

// The skeleton of a recording.
Character CharacterOf(const SuitRecording& recording);

// At a person's size, and at the character's own.
SharedRig PersonSizedRigOf(const Character& character);
SharedRig RigOf(const Character& character);

}  // namespace driftless
