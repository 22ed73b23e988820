#pragma once

#include "motion/rig/character.h"

namespace driftless {

// The motion on the character's skeleton, with its joints' own axes. It keeps a person's size, which other edits
// expect, until it is resized by the character's.
SuitRecording Retarget(const SuitRecording& motion, const Character& character);

// Puts a bone on the ground under the hips that carries their travel and heading: the first joint if that is above the
// hips, and else a new one, "root". No other joint moves in the world.
SuitRecording AddRootMotion(const SuitRecording& motion);
bool HasRootMotion(const SuitRecording& motion);

}  // namespace driftless
