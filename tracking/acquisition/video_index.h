#pragma once

#include "tracking/acquisition/alignment.h"
#include "tracking/acquisition/person_in_index.h"

namespace driftless {

// The people that a video of any length shows, a few times a second, among whom to look performances up.
class VideoIndex {
 public:
  bool WantsFrameAt(VideoTime time) const { return time >= next_; }
  // In the order of their times.
  void Add(VideoTime time, std::vector<SightLines> people);

  // The few alignments at which the performance may lie, none of them a mismatch. Several threads may call this at
  // once.
  std::vector<AlignmentResult> Locate(const Performance& performance) const;

  // The person whom the performance alone fits, in each key frame that has one.
  std::vector<PersonInIndex> Identify(const Performance& performance, TimeOffset offset, double usual_likeness) const;

 private:
  std::vector<OffsetRange> ProposePlaces(const Performance& performance) const;
  std::span<const KeyFrame> Between(VideoTime from, VideoTime until) const;

  VideoTime next_;
  std::vector<KeyFrame> key_frames_;
};

}  // namespace driftless
