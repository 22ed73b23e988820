#pragma once

#include <span>
#include <vector>

#include "tracking/acquisition/likeness.h"
#include "tracking/body/performance.h"

namespace driftless {

struct KeyFrame {
  VideoTime time;
  std::vector<SightLines> people;  // At least one.

  // Of whoever is most like the joints at each heading.
  PerHeading Likeness(const KeyJoints& joints) const;
};

struct OffsetRange {
  VideoTime earliest, latest;
};

struct SuitSpan {
  SuitTime start, end;
};

struct OffsetVotes {
  VideoTime suit_start;
  float votes = 0;  // At the best heading. Above zero, the poses suit the key frames better than most do.
};

inline constexpr Duration kVoteTick = std::chrono::milliseconds(50);

// Compares the key frames' people with a part of the performance, at every heading, and at every offset in the range
// at which that covers a key frame. Time grows with the key frames times the shorter of the span and the range.
std::vector<OffsetVotes> VoteOnOffsets(std::span<const KeyFrame> key_frames, const Performance& performance,
                                       const SuitSpan& span, const OffsetRange& range);

}  // namespace driftless
