#pragma once

#include <vector>

#include "motion/contacts.h"
#include "motion/suit_recording.h"

namespace driftless {

// `on_stage` is in metres, with the floor at Y = 0, and has the joints and frames of `suit`. Its lengths may differ a
// little. Both functions return an entry for each frame of motion, and leave a leading rest pose alone.
std::vector<Contacts> FindContacts(const Clip& on_stage, const SuitRecording& suit);

// Also turns hips, knees and ankles so that resting feet stay put.
std::vector<Contacts> LockFeet(Clip& on_stage, const SuitRecording& suit);

}  // namespace driftless
