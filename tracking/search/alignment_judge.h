#pragma once

#include <optional>

#include "tracking/search/shape_votes.h"

namespace driftless {

struct Trial {
  Alignment tried;
  Alignment refined;     // What the fits ask for.
  double agreement = 0;  // Typical of the key frames that the suit covers.
  double luck = 0;       // How much of it a wrong alignment could owe to covering few of them.

  double Score() const { return agreement - luck; }
};

// How much better the aligned poses agree with their blobs than others do.
struct Leads {
  double over_shuffled = 0;    // The same poses in the wrong order.
  double over_lookalikes = 0;  // Those that look most like each blob, from any moment and any side.
};

// Tests alignments by fitting the body to key frames. All that it is given must outlive it.
class AlignmentJudge {
 public:
  AlignmentJudge(std::span<const KeyFrame> key_frames, const Performance& performance, OutlineFitter& fitter)
      : key_frames_(key_frames), performance_(performance), fitter_(fitter) {}

  // Fits up to `most` key frames. Nullopt if the suit covers none. The refined offset stays in `range`.
  std::optional<Trial> Try(const Alignment& alignment, std::size_t most, const OffsetRange& range);

  // The suit must cover a key frame.
  Leads CompareWithOtherPoses(const Alignment& alignment);

 private:
  std::span<const KeyFrame> CoveredAt(TimeOffset offset) const;
  const Blob& BlobFor(const KeyFrame& frame, const Alignment& alignment);
  Fit FitTo(const Blob& blob, SuitTime time, double heading_rad);

  std::span<const KeyFrame> key_frames_;
  const Performance& performance_;
  OutlineFitter& fitter_;
  PosedBody posed_;
};

}  // namespace driftless
