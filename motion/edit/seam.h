#pragma once

#include "motion/suit_recording.h"

namespace driftless {

// Where one clip passes into another.
struct Seam {
  int leave = 0, enter = 0;   // The frames that become one, in the middle of the blend.
  Rigid3d first_from_second;  // A shift along the floor, and a turn about the vertical.
  double miss_m = 0;          // The RMS distance between the two bodies' joints there.
};

struct FrameRange {
  int first = 0, last = 0;
};

// The pair of frames in these ranges around which, `reach` frames each way, the bodies move most alike. Both have one
// skeleton and rate, and all those frames.
Seam FindSeam(const SuitRecording& first, FrameRange leaving, const SuitRecording& second, FrameRange entering,
              int reach);

}  // namespace driftless
