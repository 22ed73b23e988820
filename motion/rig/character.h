#pragma once

#include "motion/rig/rigged_clip.h"

namespace driftless {

// A skeleton to retarget onto.
struct Character {
  // With no frames. Its first_motion_frame is 1 if a clip of it needs its standing pose in front. It has a person's
  // size,
  SuitRecording recording;
  double size = 1;  // and the character is this many times as large.
};

// The skeleton of a recording.
Character CharacterOf(const SuitRecording& recording);

// At the character's own size.
SharedRig RigOf(const Character& character);

}  // namespace driftless
