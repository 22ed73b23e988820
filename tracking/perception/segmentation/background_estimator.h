#pragma once

#include <vector>

#include "base/frame_view.h"

namespace driftless {

// The empty stage as each pixel's median over frames spread evenly through a video of any length, in bounded memory.
// It is right wherever the actor spends less than half the time.
class BackgroundEstimator {
 public:
  // Returns whether the frame was kept, and so whether the estimate has changed.
  bool Add(const FrameView& frame);
  // Needs a frame.
  Frame Estimate() const;

 private:
  std::vector<Frame> samples_;
  long frames_seen_ = 0;
  long spacing_ = 1;
};

}  // namespace driftless
