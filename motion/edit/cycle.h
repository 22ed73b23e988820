#pragma once

// Loops, and how they stay closed through other edits. A loop is any clip whose last frame has the first one's pose, at
// any place and heading: what Loop makes, or a file that was made so. Other clips get the plain edit.

#include <functional>
#include <optional>

#include "motion/edit/timing.h"
#include "motion/suit_recording.h"

namespace driftless {

// What takes the first frame to the last, if the clip is a loop.
std::optional<Rigid3d> StepOfLoop(const SuitRecording& motion);

// Spreads over the whole clip the little by which its last pose misses its first.
void CloseLoop(SuitRecording& motion);

// Calls `edit` on `motion`, which must keep its number of frames. A loop is first continued for some seconds both ways,
// so that the edit meets no end there, and is cut out again afterwards.
void KeepLoop(SuitRecording& motion, const std::function<void(SuitRecording&)>& edit);

// These stretch a loop's time by up to half a frame, so that it ends on a frame. So does each of its `cycles`.
Clip ResampleKeepingLoop(const SuitRecording& motion, double frame_time_s, int cycles = 1);
// The loop stays one if the new clip starts at the old one's start and ends at its end, or the reverse.
Clip RetimeKeepingLoop(const SuitRecording& motion, const std::vector<TimeKey>& keys);

}  // namespace driftless
