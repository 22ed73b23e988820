#pragma once

#include <vector>

#include "motion/suit_recording.h"

namespace driftless {

// A run of frames between two calibrations of the suit.
struct SuitEpoch {
  int first_frame = 0;
  // Undoes the leap in heading and position at its start. What is left of the heading's error is small.
  Rigid3d steady_from_reported;
};

// A recalibration shows as most bones leaping at once, which no body does. Each is told from the frames up to it.
// The first epoch begins with the first frame of motion. A leap that takes several frames gives an epoch for each.
std::vector<SuitEpoch> FindEpochs(const SuitRecording& suit);

}  // namespace driftless
