#pragma once

#include "motion/rig/character.h"

namespace driftless {

// The motion on the character's skeleton, with its joints' own axes and at its own size.
SuitRecording Retarget(const SuitRecording& motion, const Character& character);

// Puts a bone on the ground under the hips that carries their travel and heading: the first joint if that is above the
// hips, and else a new one, "root". No other joint moves in the world.
SuitRecording AddRootMotion(const SuitRecording& motion);

}  // namespace driftless
