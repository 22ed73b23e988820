#pragma once

#include "motion/suit_recording.h"

namespace driftless {

// The motion in a mirror at X = 0: each joint moves as its partner on the other side did. The bones keep their lengths,
// and the legs bend so that the ankles follow their mirrored paths even so. A joint with no partner moves as it did.
Clip Mirror(const SuitRecording& motion);

}  // namespace driftless
