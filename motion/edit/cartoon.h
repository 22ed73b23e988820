#pragma once

#include "motion/suit_recording.h"

namespace driftless {

// Anticipation and follow-through (Wang, Drucker, Agrawala and Cohen, 2006): every curve loses its acceleration,
// smoothed by a Gaussian of `sigma_s`, times strength * sigma_s squared. Resting feet stay where they were.
Clip Exaggerate(const SuitRecording& motion, double strength, double sigma_s);

// Bends the legs of `styled` so that the feet are where they rest in `motion`, which has the same joints and frames.
void KeepRestingFeet(const SuitRecording& motion, Clip& styled);

}  // namespace driftless
