#pragma once

#include <span>
#include <vector>

#include "tracking/body/performance.h"
#include "tracking/search/blobs.h"

namespace driftless {

struct KeyFrame {
  VideoTime time;
  std::vector<Blob> blobs;  // At least one.
};

// How the suit's clock and axes relate to the video's.
struct Alignment {
  TimeOffset offset;
  double heading_rad = 0;
};

struct OffsetRange {
  VideoTime earliest, latest;
};

// Compares each key frame's blobs with the suit's shape at every offset in the range and every heading. Returns the
// best few alignments that differ from one another, best first.
std::vector<Alignment> ProposeAlignments(std::span<const KeyFrame> key_frames, const Performance& performance,
                                         const OffsetRange& range);

struct SuitSpan {
  SuitTime start, end;
};

struct OffsetVotes {
  VideoTime suit_start;
  float votes = 0;  // At the best heading. Above zero, the poses suit the key frames better than most do.
};

// The same comparison for a part of the performance, at every offset at which that covers a key frame. It needs no
// blob's surroundings. Time grows with the key frames times the span, and memory with the time that they cover.
std::vector<OffsetVotes> VoteOnOffsets(std::span<const KeyFrame> key_frames, const Performance& performance,
                                       const SuitSpan& span);

struct Lookalike {
  SuitTime time;
  double heading_rad = 0;
};

// For each blob, the pose and heading whose shape is most like it.
std::vector<Lookalike> FindLookalikes(std::span<const Blob* const> blobs, const Performance& performance);

}  // namespace driftless
