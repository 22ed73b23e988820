#pragma once

// Edits of where a clip goes along the floor. Heights stay, and a loop stays closed.

#include "motion/suit_recording.h"

namespace driftless {

// As on a treadmill: the hips keep their sway and bounce, about the place where they start. A loop also loses its turn
// from cycle to cycle, so that its last frame is its first. Joints above the hips stand still, if the hips have
// position channels.
Clip InPlace(SuitRecording motion);

// The first frame stands over the origin and faces +Z.
Clip ToOrigin(SuitRecording motion);

// Turned about its start, so that it travels along +Z or, if it hardly travels, faces that way on average. A loop that
// curves gently is unbent first, with its resting feet held.
Clip Straighten(SuitRecording motion);

}  // namespace driftless
