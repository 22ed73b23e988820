#pragma once

#include "motion/edit/seam.h"

namespace driftless {

struct JoinOptions {
  double blend_s = 0.3;
  double search_s = 1;  // How much of each end may be given up for a better seam.
};

struct Joined {
  Clip clip;
  Seam seam;
};

// The second clip goes on from the first, which stays where it is. Both have one skeleton and rate.
Joined Join(const SuitRecording& first, const SuitRecording& second, const JoinOptions& options);

// `count` cycles, each going on from the last. A closing frame has the first one's pose.
Joined Loop(const SuitRecording& motion, int count, const JoinOptions& options);

}  // namespace driftless
