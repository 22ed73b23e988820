#pragma once

#include "tracking/search/shape_votes.h"

namespace driftless {

// The shapes that a video of any length shows, a few a second, in which to look performances up.
class ShapeIndex {
 public:
  bool WantsFrameAt(VideoTime time) const { return time >= next_; }
  // In the order of their times.
  void Add(VideoTime time, std::vector<Blob> blobs);

  // The few narrow ranges in which the performance's offset may lie, likeliest first. Only fitting can tell whether it
  // is in any of them. Several threads may call this at once.
  std::vector<OffsetRange> ProposePlaces(const Performance& performance) const;

 private:
  Duration OccupiedBetween(VideoTime from, VideoTime until) const;

  VideoTime next_;
  std::vector<KeyFrame> key_frames_;  // Without surroundings.
};

}  // namespace driftless
