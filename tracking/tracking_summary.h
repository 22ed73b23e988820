#pragma once

namespace driftless {

struct TrackingSummary {
  int frames = 0;  // Of the video, while the suit recorded.
  int fixes = 0;
  double mean_agreement = 0;  // Of the fixes for which the suit gave a pose.
  double heading_rad = 0;     // Their mean.
  // The longest part of the recording with good poses and no fix, on the suit's clock.
  double longest_gap_start_s = 0;
  double longest_gap_s = 0;
};

}  // namespace driftless
